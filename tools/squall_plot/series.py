"""The time series of weather runs, side by side."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from . import InputError
from .axes import role_of
from .field_file import Records, open_output, read_records, values_of
from .units import factor, seconds_between, units_of

TOTALS = {"mass": "relative change of the mass", "energy": "relative change of the energy"}
EXTREMES = {"u": ("u", "m s-1"), "w": ("w", "m s-1"), "theta": ("theta departure", "K")}


def series_of(path: Path, data: Any, name: str, records: Records, units: str = "") -> np.ndarray:
    if name not in data.variables or data[name].dimensions != (records.dimension,):
        raise InputError(f"{path} has no time series {name}")
    scale = factor(units_of(data[name], units), units) if units else 1
    if scale is None:
        raise InputError(f"{path} has {name} in {data[name].units!r}, and not in {units}")
    return values_of(data[name])[list(records.times)] * scale


def series_figure(paths: list[Path]) -> Figure:
    figure = Figure(figsize=(8, 9), layout="constrained")
    panels = figure.subplots(len(TOTALS) + len(EXTREMES), sharex=True)
    origin = None
    for number, path in enumerate(paths):
        data = open_output(path)
        along = next((name for name in data.dimensions if role_of(data, name) == "T"), "")
        records = read_records(path, data, along) if along else Records()
        origin = origin or records.origin
        times = np.array(list(records.times.values())) + seconds_between(origin, records.origin)
        style = {"color": f"C{number}", "marker": "."}
        for axes, (name, title) in zip(panels, TOTALS.items(), strict=False):
            total = series_of(path, data, name, records)
            axes.plot(times, total / total[0] - 1, **style)
            axes.set_title(title, fontsize="medium")
        for axes, (name, (title, units)) in zip(
            panels[len(TOTALS) :], EXTREMES.items(), strict=True
        ):
            for end in ("min", "max"):
                axes.plot(times, series_of(path, data, f"{name}_{end}", records, units), **style)
            axes.set_title(f"least and greatest {title} ({units})", fontsize="medium")
    panels[0].legend(panels[0].lines, [path.name for path in paths])
    panels[-1].set_xlabel("t (s)")
    return figure
