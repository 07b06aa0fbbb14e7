"""Pictures of a field: colours in a plane, or a curve if it has only one row of cells."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import cm
from matplotlib.figure import Figure

from . import InputError, colours
from .field_file import Axis
from .labels import legend_below, shown_units_of
from .overlays import Overlay, extremes
from .picture import Picture
from .quantity import Quantity
from .units import units_of


def label(drawn: Any, axis: Axis) -> None:
    is_short = np.ptp(axis.edges) < 1
    drawn.set_label_text(f"{axis.letter} ({'m' if is_short else 'km'})")
    if is_short:
        drawn.set_major_formatter(lambda kilometres, _: f"{1000 * kilometres:g}")


def source_of(quantity: Quantity) -> str:
    which = " at the times of the other run" if quantity.minus else ""
    return f"{quantity.field.path} has {len(quantity.records)} records{which}"


class FieldPicture(Picture):
    """It shows one record of a quantity at a time. A missing value is left grey."""

    def __init__(
        self,
        quantity: Quantity,
        limits: Sequence[float] | None = None,
        overlays: Sequence[Overlay] = (),
    ) -> None:
        self.quantity, self.limits, self.overlays = quantity, limits, overlays
        field = quantity.field
        shape = np.ptp(field.z.edges) / np.ptp(field.x.edges)
        # A map keeps its shape. A low section is stretched, as is usual for the atmosphere.
        self.shape = float(np.clip(shape, 0.15 if field.z.letter == "y" else 0.3, 1.3))
        tall = min(5.6 * self.shape, 5) + 0.9 + 0.25 * len(overlays)
        figure = Figure(figsize=(7.2, tall), layout="compressed")
        super().__init__(figure, quantity.records, source_of(quantity))
        self.axes = figure.add_subplot()
        self.scale = cm.ScalarMappable()
        self.image: Any = None

    def fit(self, records: list[int]) -> None:
        quantity = self.quantity
        units = units_of(quantity.field.variable)
        if units == "dBZ" and not (quantity.minus or quantity.departure):
            self.scale = colours.radar_scale(self.limits)
        else:
            low, high = self.limits or extremes(quantity, records)
            self.scale = colours.scale_for(low, high, units, is_given=bool(self.limits))
        for overlay in self.overlays:
            overlay.fit(self.axes, records)
        extend = "neither" if not self.limits else "max" if self.limits[0] == 0 else "both"
        colours.add_bar(self.axes, self.scale, quantity.name, units, extend=extend, pad=0.02)

    def show(self, record: int) -> None:
        x, z = self.quantity.field.x.edges, self.quantity.field.z.edges
        self.axes.clear()
        shading = {"cmap": self.scale.cmap, "norm": self.scale.norm}
        self.image = self.axes.pcolorfast(x, z, self.quantity.values(record), **shading)
        keys = [key for overlay in self.overlays if (key := overlay.draw(self.axes, record))]
        self.axes.set(xlim=x[[0, -1]], ylim=z[[0, -1]], box_aspect=self.shape, facecolor="0.6")
        label(self.axes.xaxis, self.quantity.field.x)
        label(self.axes.yaxis, self.quantity.field.z)
        self.axes.set_title(self.quantity.title(record), fontsize="medium", loc="center")
        if keys:
            legend_below(self.axes, keys)


class CurvePicture(Picture):
    """Such as the rain on the ground under a flow in two dimensions."""

    def __init__(self, quantity: Quantity, limits: Sequence[float] | None = None) -> None:
        figure = Figure(figsize=(7.2, 3), layout="constrained")
        super().__init__(figure, quantity.records, source_of(quantity))
        self.quantity, self.limits = quantity, limits
        self.axes = figure.add_subplot()

    def fit(self, records: list[int]) -> None:
        low, high = extremes(self.quantity, records)
        margin = 0.05 * (high - low) or 1
        self.limits = self.limits or (low if low == 0 else low - margin, high + margin)

    def show(self, record: int) -> None:
        field = self.quantity.field
        along = field.x if len(field.x.cells) > 1 else field.z
        units = shown_units_of(field.variable)
        self.axes.clear()
        self.axes.plot(along.centres, self.quantity.values(record).ravel())
        self.axes.set(
            xlim=along.edges[[0, -1]], ylim=self.limits, ylabel=units.after(self.quantity.name)
        )
        self.axes.yaxis.set_major_formatter(units.number)
        label(self.axes.xaxis, along)
        self.axes.grid(alpha=0.3)
        self.axes.set_title(self.quantity.title(record), fontsize="medium")


def is_curve(quantity: Quantity, has_overlays: bool) -> bool:
    field = quantity.field
    thin = [axis.letter for axis in (field.x, field.z) if len(axis.cells) == 1]
    if thin and has_overlays:
        raise InputError(
            f"{field.variable.name} in {field.path} has one cell along {thin[0]}, so it is drawn "
            "as a curve, over which nothing can go"
        )
    return bool(thin)
