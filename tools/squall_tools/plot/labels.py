"""Words for axes, colour bars and legends."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.transforms import ScaledTranslation

from .units import units_of

RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
MIXING_RATIOS = ("kg kg-1", "kg/kg")


class ShownUnits(NamedTuple):
    words: str
    factor: float = 1  # from the file's units. Only the labels use it.

    def number(self, value: float, _place: Any = None) -> str:
        return f"{value * self.factor + 0:.6g}".replace("-", "−")

    def after(self, words: str) -> str:
        return f"{words} ({self.words})" if self.words else words


def shown_units(units: str) -> ShownUnits:
    if units in MIXING_RATIOS:
        return ShownUnits("g kg⁻¹", 1000)
    powers = re.sub(r"(?<=[A-Za-z])-?\d+\b", lambda power: power[0].translate(RAISED), units)
    return ShownUnits("" if units == "1" else powers)


def shown_units_of(variable: Any) -> ShownUnits:
    return shown_units(units_of(variable))


def long_name_of(variable: Any) -> str:
    return str(getattr(variable, "long_name", variable.name))


def names_of(paths: list[Path]) -> list[str]:
    """The end of each path that tells it from the others."""
    parts = [path.resolve().parts for path in paths]
    names = []
    for own in parts:
        others = [other for other in parts if other != own]
        length = next(n for n in range(1, len(own) + 1) if all(o[-n:] != own[-n:] for o in others))
        names.append(str(Path(*own[-length:])))
    return names


def legend_below(axes: Any, handles: list[Any], points_down: float = 32, columns: int = 1) -> None:
    """It covers nothing, and the layout makes room for it."""
    place = axes.transAxes + ScaledTranslation(0, -points_down / 72, axes.figure.dpi_scale_trans)
    axes.legend(
        handles=handles,
        loc="upper left",
        bbox_to_anchor=(0, 0),
        bbox_transform=place,
        ncols=columns,
        frameon=False,
        fontsize="small",
        borderpad=0,
    )
