"""The time series of runs, side by side."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from . import InputError
from .axes import role_of, role_of_variable
from .field_file import Records, open_output, read_records, values_of
from .labels import legend_below, long_name_of, names_of, shown_units
from .units import factor, seconds_between, units_of

TOTALS = ("mass", "energy")  # which change so little that only their change is drawn
STYLES = ("-", "--", "-.", ":")


def series_of(path: Path, data: Any, name: str, records: Records, units: str = "") -> np.ndarray:
    if name not in data.variables or data[name].dimensions != (records.dimension,):
        raise InputError(f"{path} has no time series {name}")
    scale = factor(units_of(data[name], units), units) if units else 1
    if scale is None:
        raise InputError(f"{path} has {name} in {data[name].units!r}, and not in {units}")
    return values_of(data[name])[list(records.times)] * scale


def open_series(path: Path) -> tuple[Any, Records]:
    data = open_output(path)
    along = next((name for name in data.dimensions if role_of(data, name) == "T"), "")
    return data, read_records(path, data, along) if along else Records()


def panels_of(path: Path) -> dict[str, dict[str, str]]:
    """Each panel's title, with the units of its series. A least and a greatest share one."""
    data, records = open_series(path)
    panels: dict[str, dict[str, str]] = {}
    for name, variable in data.variables.items():
        if variable.dimensions != (records.dimension,) or role_of_variable(variable) == "T":
            continue
        units, stem = units_of(variable), re.sub("_(min|max)$", "", name)
        is_pair = {f"{stem}_min", f"{stem}_max"} <= set(data.variables)
        title = long_name_of(variable)
        if is_pair:
            what = re.sub("^(least|greatest) ", "", long_name_of(data[f"{stem}_max"]))
            title = f"least and greatest {stem if what == f'{stem}_max' else what}"
        title = (
            f"relative change of the {name}" if name in TOTALS else shown_units(units).after(title)
        )
        panels.setdefault(title, {})[name] = "" if name in TOTALS else units
    if not panels:
        raise InputError(f"{path} has no time series")
    return panels


def series_figure(paths: list[Path]) -> Figure:
    """It shows the series that the first file has."""
    wanted = panels_of(paths[0])
    columns = 1 if len(wanted) <= 4 else 2
    rows = -(-len(wanted) // columns)
    figure = Figure(figsize=(6.5 if columns == 1 else 9.5, 0.8 + 1.6 * rows), layout="constrained")
    grid = figure.add_gridspec(rows, columns)
    panels = [figure.add_subplot(grid[n % rows, n // rows]) for n in range(len(wanted))]
    origin, keys = None, []
    for number, (path, run) in enumerate(zip(paths, names_of(paths), strict=True)):
        data, records = open_series(path)
        origin = origin or records.origin
        times = np.array(list(records.times.values())) + seconds_between(origin, records.origin)
        # Curves that coincide still show, as do those that are printed in grey.
        style = {"color": f"C{number}", "linestyle": STYLES[number % len(STYLES)], "label": run}
        for axes, members in zip(panels, wanted.values(), strict=True):
            for name, units in members.items():
                values = series_of(path, data, name, records, units)
                values = values / values[0] - 1 if name in TOTALS else values
                shown = values * shown_units(units).factor
                axes.plot(times, shown, marker="." if len(times) < 30 else "", **style)
        keys.append(panels[0].lines[-1])
    for number, (axes, title) in enumerate(zip(panels, wanted, strict=True)):
        axes.set_title(title, fontsize="medium", loc="right")
        axes.grid(alpha=0.3)
        if number % rows == rows - 1 or axes is panels[-1]:
            axes.set_xlabel("t (s)")
        else:
            axes.tick_params(labelbottom=False)
    legend_below(panels[rows - 1], keys, columns=2)
    return figure
