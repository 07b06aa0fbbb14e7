"""How fast the answer settles as the grid is refined."""

import itertools
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..files.command import Description
from . import InputError
from .runs import describe, reports_of, scratch_folder
from .table import Row

EXACT_ERRORS = ("error_dens", "error_wmom", "error_rhot")
FEATURES = ("front_metres", "w_min", "w_max", "theta_min", "theta_max")


def last_field(path: Path, variable: str | None) -> tuple[str, Any]:
    """Without a name, it is theta or else the first field."""
    try:
        import netCDF4
    except ImportError as error:
        raise InputError("comparing fields needs the Python package netCDF4") from error
    with netCDF4.Dataset(path.resolve()) as data:
        fields = [name for name, each in data.variables.items() if each.ndim > 1]
        variable = variable or ("theta" if "theta" in fields or not fields else fields[0])
        if variable not in data.variables:
            raise InputError(f"the output has no {variable}; it has: {', '.join(data.variables)}")
        if any(name.endswith("_face") for name in data[variable].dimensions):
            raise InputError(f"{variable} lies on faces; give a --variable at the cells' centres")
        return variable, data[variable][-1]


def coarsest_grid(description: Description, cells: int, aspect: float | None) -> dict[str, int]:
    """It has `cells` along the first of the program's axes, and the shape of the command's grid."""
    own = description.settings
    sizes = [size["setting"] for size in description.scaling["sizes"] if size["dimensions"]]
    axes = description.axes or (sizes if "time" in own else [])
    if not axes:
        raise InputError(f"{description.program} names no axes of a grid to refine")
    if aspect and len(axes) < 2:
        raise InputError(f"--aspect has no use, since --{axes[0]} alone sets the grid")
    grid = {name: max(2, round(cells * own[name] / own[axes[0]])) for name in axes}
    return grid | ({axes[-1]: max(2, round(cells / aspect))} if aspect else {}) | {axes[0]: cells}


def distance(coarse: Any, fine: Any) -> float:
    """The root mean square of the difference, once the fine cells are averaged to the coarse."""
    pairs = zip(coarse.shape, fine.shape, strict=True)
    blocks = fine.reshape([size for few, many in pairs for size in (few, many // few)])
    return math.sqrt(((blocks.mean(tuple(range(1, blocks.ndim, 2))) - coarse) ** 2).mean())


def order(coarse_error: float | None, fine_error: float | None) -> float | None:
    if not coarse_error or not fine_error:
        return None
    return math.log2(coarse_error / fine_error)


def study(
    command: str, grids: list[int], aspect: float | None, variable: str | None
) -> Iterator[Row]:
    """A row for each grid. With no exact solution, the error is the change from the grid before."""
    if len(grids) < 2 or any(fine != 2 * coarse for coarse, fine in itertools.pairwise(grids)):
        raise InputError("--grids must be two or more numbers of cells, each twice the one before")
    description = describe(command, {})
    first = coarsest_grid(description, grids[0], aspect)

    errors_before: dict[str, float | None] = {}
    field_before = time_before = None
    for nx in grids:
        cells = {name: count * nx // grids[0] for name, count in first.items()}
        with scratch_folder() as folder:
            path = Path(folder, "output.nc")
            settings = {**cells, "output": path, "output-every": 0}
            metrics = reports_of([command], description, settings)[0]["metrics"]
            if time_before not in (None, metrics["time"]):
                raise InputError("the runs end at different times; give --time, and not --steps")
            time_before = metrics["time"]
            row: Row = {**cells}
            errors = {name: metrics[name] for name in EXACT_ERRORS if name in metrics}
            if variable or not errors:
                row |= {name: metrics[name] for name in FEATURES if name in metrics}
                compared, field = last_field(path, variable)
                change = None if field_before is None else distance(field_before, field)
                errors[f"change_{compared}"], field_before = change, field
        for name, error in errors.items():
            row[name] = error
            row[f"order_{name.partition('_')[2]}"] = order(errors_before.get(name), error)
        errors_before = errors
        yield row
