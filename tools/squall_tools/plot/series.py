"""The time series of runs, side by side."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from . import InputError
from .axes import role_of, role_of_variable
from .field_file import Records, open_output, read_records, values_of
from .units import factor, seconds_between, units_of

TOTALS = ("mass", "energy")  # which change so little that only their change is drawn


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
        title = f"least and greatest {stem}" if is_pair else getattr(variable, "long_name", name)
        title = f"relative change of the {name}" if name in TOTALS else f"{title} ({units or 1})"
        panels.setdefault(title, {})[name] = "" if name in TOTALS else units
    if not panels:
        raise InputError(f"{path} has no time series")
    return panels


def series_figure(paths: list[Path]) -> Figure:
    """It shows the series that the first file has."""
    wanted = panels_of(paths[0])
    figure = Figure(figsize=(8, 1 + 1.6 * len(wanted)), layout="constrained")
    panels = figure.subplots(len(wanted), sharex=True, squeeze=False)[:, 0]
    origin, keys = None, []
    for number, path in enumerate(paths):
        data, records = open_series(path)
        origin = origin or records.origin
        times = np.array(list(records.times.values())) + seconds_between(origin, records.origin)
        for axes, (title, members) in zip(panels, wanted.items(), strict=True):
            axes.set_title(title, fontsize="medium")
            for name, units in members.items():
                values = series_of(path, data, name, records, units)
                values = values / values[0] - 1 if name in TOTALS else values
                axes.plot(times, values, color=f"C{number}", marker=".")
        keys.append(panels[0].lines[-1])
    panels[0].legend(keys, [path.name for path in paths])
    panels[-1].set_xlabel("t (s)")
    return figure
