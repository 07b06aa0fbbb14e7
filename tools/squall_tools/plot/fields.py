"""Pictures and animations of a field."""

import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import animation, cm, colormaps, colors
from matplotlib.figure import Figure

from ..files import replacing
from . import InputError
from .field_file import Axis
from .overlays import Overlay, extremes
from .quantity import Quantity

# The colours of a weather radar, for each 5 dBZ from 5 to 70.
RADAR = "5fe0e0 2fa0f0 1f50e0 30e030 20b020 108010 f8f020 e0c010 f89010 f02020 c01010 900000 f020f0"


def radar_scale(low: float, high: float) -> cm.ScalarMappable:
    """Air without an echo is white."""
    shades = colors.ListedColormap([f"#{shade}" for shade in RADAR.split()])
    return cm.ScalarMappable(colors.Normalize(low, high), shades.with_extremes(under="white"))


def colours_for(low: float, high: float) -> Any:
    """Blue below zero and red above it, or a plain sequence for a range that has no zero."""
    if low > 0 or high < 0:
        return colormaps["viridis"]
    shades = 0.5 + np.linspace(low, high, 255) / (2 * max(-low, high))
    return colors.ListedColormap(colormaps["RdBu_r"](shades))


def label(drawn: Any, axis: Axis) -> None:
    is_short = np.ptp(axis.edges) < 1
    drawn.set_label_text(f"{axis.letter} ({'m' if is_short else 'km'})")
    if is_short:
        drawn.set_major_formatter(lambda kilometres, _: f"{1000 * kilometres:g}")


class FieldPicture:
    """A figure that shows one record of a quantity at a time. A missing value is left blank."""

    def __init__(
        self,
        quantity: Quantity,
        limits: Sequence[float] | None = None,
        overlays: Sequence[Overlay] = (),
    ) -> None:
        self.quantity, self.limits, self.overlays = quantity, limits, overlays
        self.records = quantity.records
        field = quantity.field
        wide = 5.9 if field.z.letter == "y" else 6.6  # A map should keep its shape.
        tall = min(max(wide * np.ptp(field.z.edges) / np.ptp(field.x.edges), 1.2), 7) + 0.9
        self.figure = Figure(figsize=(8, tall), layout="constrained")
        self.axes = self.figure.add_subplot()
        self.scale = cm.ScalarMappable()
        self.image: Any = None

    def fit(self, records: list[int]) -> None:
        """Choose the scales, so that they suit all of these records."""
        variable = self.quantity.field.variable
        units = getattr(variable, "units", "")
        if units == "dBZ" and not (self.quantity.minus or self.quantity.departure):
            self.scale = radar_scale(*(self.limits or (5, 70)))
        else:
            low, high = self.limits or extremes(self.quantity, records)
            if not self.limits and (low == high or low < 0 <= high):
                high = max(-low, high) or 1
                low = -high
            self.scale = cm.ScalarMappable(colors.Normalize(low, high), colours_for(low, high))
        caption = f"{variable.name} ({units})" if units else variable.name
        extend = "both" if self.limits else "neither"
        self.figure.colorbar(self.scale, ax=self.axes, label=caption, extend=extend)
        for overlay in self.overlays:
            overlay.fit(records)

    def show(self, record: int) -> None:
        x, z = self.quantity.field.x.edges, self.quantity.field.z.edges
        self.axes.clear()
        shading = {"cmap": self.scale.cmap, "norm": self.scale.norm}
        self.image = self.axes.pcolorfast(x, z, self.quantity.values(record), **shading)
        for overlay in self.overlays:
            overlay.draw(self.axes, record)
        self.axes.set(xlim=x[[0, -1]], ylim=z[[0, -1]])
        label(self.axes.xaxis, self.quantity.field.x)
        label(self.axes.yaxis, self.quantity.field.z)
        self.axes.set_facecolor("0.6")
        self.axes.set_title(self.quantity.title(record), fontsize="medium", wrap=True)

    def draw(self, number: int | None, output: Path) -> None:
        number = -1 if number is None else number
        count = len(self.records)
        if not -count <= number < count:
            which = " at the times of the other run" if self.quantity.minus else ""
            path = self.quantity.field.path
            raise InputError(f"{path} has {count} records{which}, so there is no {number}")
        self.fit([self.records[number]])
        self.show(self.records[number])
        with replacing(output) as partial:
            self.figure.savefig(partial, dpi=110)

    def animate(self, output: Path) -> None:
        kind = {".gif": "pillow", ".mp4": "ffmpeg"}.get(output.suffix.lower(), "")
        if not animation.writers.is_available(kind):
            raise InputError(f"cannot write {output}: use .gif, or .mp4 if ffmpeg is installed")
        self.fit(self.records)
        writer = animation.writers[kind](fps=10)
        try:
            with replacing(output) as partial, writer.saving(self.figure, str(partial), dpi=80):
                for record in self.records:
                    self.show(record)
                    writer.grab_frame()
        except subprocess.CalledProcessError as error:
            raise InputError(f"cannot write {output}: ffmpeg has failed") from error
