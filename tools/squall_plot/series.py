"""The time series of weather runs, side by side."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from . import InputError
from .field_file import open_output, whole_records

TOTALS = {"mass": "relative change of the mass", "energy": "relative change of the energy"}
EXTREMES = {"u": "u (m/s)", "w": "w (m/s)", "theta": "theta departure (K)"}


def series_of(path: Path, data: Any, name: str, records: list[int]) -> np.ndarray:
    if name not in data.variables or data[name].dimensions != ("t",):
        raise InputError(f"{path} has no time series {name}; release 0.1 wrote none")
    return np.ma.filled(data[name][:].astype(float), np.nan)[records]


def series_figure(paths: list[Path]) -> Figure:
    figure = Figure(figsize=(8, 9), layout="constrained")
    panels = figure.subplots(len(TOTALS) + len(EXTREMES), sharex=True)
    for number, path in enumerate(paths):
        data = open_output(path)
        whole = whole_records(path, data)
        records, times = list(whole), list(whole.values())
        style = {"color": f"C{number}", "marker": "."}
        for axes, (name, title) in zip(panels, TOTALS.items(), strict=False):
            total = series_of(path, data, name, records)
            axes.plot(times, total / total[0] - 1, **style)
            axes.set_title(title, fontsize="medium")
        for axes, (name, title) in zip(panels[len(TOTALS) :], EXTREMES.items(), strict=True):
            for end in ("min", "max"):
                axes.plot(times, series_of(path, data, f"{name}_{end}", records), **style)
            axes.set_title(f"least and greatest {title}", fontsize="medium")
    panels[0].legend(panels[0].lines, [path.name for path in paths])
    panels[-1].set_xlabel("t (s)")
    return figure
