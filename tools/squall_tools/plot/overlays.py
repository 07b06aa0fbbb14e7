"""What can be drawn over the colours of a field. Each keeps one scale through an animation."""

from typing import Any, Protocol

import numpy as np
from matplotlib import ticker

from .quantity import Quantity


class Overlay(Protocol):
    def fit(self, records: list[int]) -> None: ...

    def draw(self, axes: Any, record: int) -> None: ...


def extremes(quantity: Quantity, records: list[int]) -> tuple[float, float]:
    ends = [(v.min(), v.max()) for v in map(quantity.values, records) if v.count()]
    return (float(np.min(ends)), float(np.max(ends))) if ends else (0, 0)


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
