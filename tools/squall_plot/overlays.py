"""What can be drawn over the colours of a field. Each keeps one scale through an animation."""

from typing import Any, Protocol

import numpy as np
from matplotlib import ticker

from . import InputError
from .quantity import Quantity
from .units import factor, units_of

ARROWS_ACROSS = 32
WINDS = {"x": "uwnd", "y": "vwnd", "z": "wwnd"}


class Overlay(Protocol):
    def fit(self, records: list[int]) -> None: ...

    def draw(self, axes: Any, record: int) -> None: ...


def extremes(quantity: Quantity, records: list[int]) -> tuple[float, float]:
    ends = [(v.min(), v.max()) for v in map(quantity.values, records) if v.count()]
    return (float(np.min(ends)), float(np.max(ends))) if ends else (0, 0)


def to_metres_a_second(wind: Quantity) -> float:
    variable = wind.field.variable
    scale = factor(units_of(variable, "m s-1"), "m s-1")
    if scale is None:
        raise InputError(
            f"{wind.field.path} has {variable.name} in {variable.units!r}, which is no speed"
        )
    return scale


class Contours:
    """Labelled lines, which are dashed where they are negative."""

    def __init__(self, quantity: Quantity, levels: list[float] | None = None) -> None:
        self.quantity, self.levels = quantity, sorted(set(levels or []))

    def fit(self, records: list[int]) -> None:
        if not self.levels:
            steps = ticker.MaxNLocator(8).tick_values(*extremes(self.quantity, records))
            # In undisturbed air, the line of zero would trace rounding errors.
            self.levels = [level for level in steps if abs(level) > 1e-6 * np.ptp(steps)]

    def draw(self, axes: Any, record: int) -> None:
        field, values = self.quantity.field, self.quantity.values(record)
        least, most = extremes(self.quantity, [record])
        if levels := [level for level in self.levels if least < level < most]:
            style = {"colors": "black", "linewidths": 0.7}
            lines = axes.contour(field.x.centres, field.z.centres, values, levels, **style)
            axes.clabel(lines, fontsize=7, fmt="%g")


class Arrows:
    """The wind at evenly spaced cells, with a key."""

    def __init__(self, quantity: Quantity) -> None:
        x, z = quantity.field.x, quantity.field.z
        self.u, self.w = (
            quantity.sibling(WINDS[axis.letter], quantity.departure and axis.letter != "z")
            for axis in (x, z)
        )
        self.spacing = np.ptp(x.edges) / ARROWS_ACROSS
        strides = (max(1, round(self.spacing / np.diff(axis.edges).mean())) for axis in (z, x))
        self.cells = tuple(slice(stride // 2, None, stride) for stride in strides)
        self.fastest = 1.0

    def wind(self, record: int) -> tuple[np.ma.MaskedArray, np.ma.MaskedArray]:
        u, w = (q.values(record)[self.cells] * to_metres_a_second(q) for q in (self.u, self.w))
        return u, w

    def fit(self, records: list[int]) -> None:
        speeds = (np.ma.hypot(*self.wind(record)).filled(0).max(initial=0) for record in records)
        self.fastest = float(max(speeds)) or 1

    def draw(self, axes: Any, record: int) -> None:
        x, z = self.u.field.x.centres[self.cells[1]], self.u.field.z.centres[self.cells[0]]
        scale = {"angles": "xy", "scale_units": "x", "scale": self.fastest / (1.5 * self.spacing)}
        arrows = axes.quiver(x, z, *self.wind(record), width=0.002, color="0.15", **scale)
        key = float(f"{self.fastest:.1g}")
        axes.quiverkey(arrows, 0.86, 0.03, key, f"{key:g} m/s", labelpos="E", coordinates="figure")
