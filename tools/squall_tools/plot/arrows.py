"""Arrows for a vector field, whose components may lie on faces or corners."""

import re
from typing import Any

import numpy as np

from . import InputError
from .field_file import Axis, Field
from .labels import shown_units
from .quantity import Quantity
from .units import factor, units_of

ARROWS_ACROSS = 26
# For each axis, CF's standard names of a velocity along it, and then its usual names.
VELOCITIES = {
    "x": ("(grid_)?(x|eastward)_wind|(.*_)?(x|eastward)_(.*_)?velocity", "u|uwnd"),
    "y": ("(grid_)?(y|northward)_wind|(.*_)?(y|northward)_(.*_)?velocity", "v|vwnd"),
    "z": ("upward_.*_velocity", "w|wwnd"),
}


def velocity_along(field: Field, letter: str) -> str:
    standard, usual = VELOCITIES[letter]
    fields = {name: each for name, each in field.data.variables.items() if each.ndim > 1}
    found = [
        name
        for name, each in fields.items()
        if re.fullmatch(standard, str(getattr(each, "standard_name", "")).strip())
    ] or [name for name in fields if re.fullmatch(usual, name.lower())]
    if len(found) != 1:
        what = (
            f"several velocities ({', '.join(found)})" if found else "no field that is the velocity"
        )
        raise InputError(
            f"{field.path} has {what} along {letter}; name two components with --arrows-of A,B"
        )
    return str(found[0])


def sample(values: np.ma.MaskedArray, axis: Axis, places: np.ndarray) -> np.ma.MaskedArray:
    """Interpolates along the first index."""
    numbers = np.interp(places, axis.centres, np.arange(len(axis.centres))).round(9)
    below, above = np.floor(numbers).astype(int), np.ceil(numbers).astype(int)
    return values[below] + (numbers - below)[:, None] * (values[above] - values[below])


class Arrows:
    """A vector at evenly spaced cells, with a key. By default it is the velocity."""

    def __init__(self, quantity: Quantity, names: list[str] | None = None) -> None:
        axes = quantity.field.x, quantity.field.z
        found = names or [velocity_along(quantity.field, axis.letter) for axis in axes]
        self.components = [
            quantity.sibling(name, quantity.departure and axis.letter != "z", is_staggered=True)
            for name, axis in zip(found, axes, strict=True)
        ]
        own = units_of(self.components[0].field.variable, "m s-1")
        is_speed = not names or factor(own, "m s-1") is not None
        self.units = "m/s" if is_speed else own
        self.factors = [self.factor_of(component.field) for component in self.components]
        self.spacing = np.ptp(axes[0].edges) / ARROWS_ACROSS
        strides = (max(1, round(self.spacing / np.diff(axis.edges).mean())) for axis in axes)
        self.x, self.z = (
            axis.centres[stride // 2 :: stride] for axis, stride in zip(axes, strides, strict=True)
        )
        self.longest = 1.0

    def factor_of(self, field: Field) -> float:
        variable, wanted = field.variable, "m s-1" if self.units == "m/s" else self.units
        scale = factor(units_of(variable, wanted), wanted)
        if scale is None:
            why = "is no speed" if self.units == "m/s" else f"cannot be converted to {wanted!r}"
            raise InputError(f"{field.path} has {variable.name} in {variable.units!r}, which {why}")
        return scale

    def vectors(self, record: int) -> list[np.ma.MaskedArray]:
        return [
            sample(sample(q.values(record), q.field.z, self.z).T, q.field.x, self.x).T * scale
            for q, scale in zip(self.components, self.factors, strict=True)
        ]

    def fit(self, axes: Any, records: list[int]) -> None:
        lengths = (np.ma.hypot(*self.vectors(n)).filled(0).max(initial=0) for n in records)
        self.longest = float(max(lengths)) or 1

    def draw(self, axes: Any, record: int) -> None:
        scale = {"angles": "xy", "scale_units": "x", "scale": self.longest / (1.5 * self.spacing)}
        # The pale edge keeps them visible over dark colours.
        style = {"width": 0.0026, "color": "0.1", "edgecolor": "white", "linewidth": 0.2}
        arrows = axes.quiver(self.x, self.z, *self.vectors(record), zorder=3, **style, **scale)
        key = float(f"{self.longest:.1g}")
        units = "m s-1" if self.units == "m/s" else self.units
        label = f"{key:g} {shown_units(units).words}{self.components[0].field.level}"
        inches = axes.figure.get_figheight() - 1.1
        font = {"size": "small"}
        axes.quiverkey(arrows, 0.93, -0.37 / inches, key, label, labelpos="W", fontproperties=font)
