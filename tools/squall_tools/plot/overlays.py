"""What can be drawn over the colours of a field. Each keeps one scale through an animation."""

from typing import Any, Protocol

import numpy as np
from matplotlib import ticker
from matplotlib.lines import Line2D

from .labels import shown_units_of
from .quantity import Quantity


class Overlay(Protocol):
    def fit(self, axes: Any, records: list[int]) -> None: ...

    def draw(self, axes: Any, record: int) -> Line2D | None:
        """Returns its entry in the legend, if it needs one."""


def extremes(quantity: Quantity, records: list[int]) -> tuple[float, float]:
    ends = [(v.min(), v.max()) for v in map(quantity.values, records) if v.count()]
    return (float(np.min(ends)), float(np.max(ends))) if ends else (0, 0)


class Contours:
    """Lines that are dashed where they are negative. Labels on them would collide around a storm,
    so the legend gives their levels."""

    def __init__(self, quantity: Quantity, levels: list[float] | None = None) -> None:
        self.quantity, self.levels = quantity, sorted(set(levels or []))

    def fit(self, axes: Any, records: list[int]) -> None:
        if not self.levels:
            low, high = extremes(self.quantity, records)
            steps = ticker.MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high)
            # In undisturbed air, the line of zero would trace rounding errors.
            self.levels = [n for n in steps if low < n < high and abs(n) > 1e-6 * np.ptp(steps)]

    def draw(self, axes: Any, record: int) -> Line2D:
        field, values = self.quantity.field, self.quantity.values(record)
        least, most = extremes(self.quantity, [record])
        if levels := [level for level in self.levels if least < level < most]:
            styles = ["dashed" if level < 0 else "solid" for level in levels]
            style = {"colors": "black", "linewidths": 0.6, "linestyles": styles}
            axes.contour(field.x.centres, field.z.centres, values, levels, **style)
        units = shown_units_of(field.variable)
        listed = f"{', '.join(map(units.number, self.levels))} {units.words}".strip()
        dashes = ", dashed if negative" if min(self.levels, default=0) < 0 else ""
        words = f"{listed}{dashes}" if self.levels else "the same everywhere"
        return Line2D(
            [],
            [],
            color="black",
            linewidth=0.6,
            label=f"{self.quantity.name}{field.level}: {words}",
        )
