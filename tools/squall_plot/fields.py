"""Pictures and animations of a weather field."""

import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import animation, cm, colormaps, colors
from matplotlib.figure import Figure

from squall_files import replacing

from . import InputError
from .field_file import Field


class FieldPicture:
    """A figure that shows one record of a field at a time. A missing value is left blank."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.records = list(field.times)
        tall = min(max(6.6 * np.ptp(field.z.edges) / np.ptp(field.x.edges), 1.2), 7) + 0.9
        self.figure = Figure(figsize=(8, tall), layout="constrained")
        self.axes = self.figure.add_subplot(xlabel="x (km)", ylabel="z (km)", facecolor="0.6")
        self.scale = cm.ScalarMappable(colors.Normalize(-1, 1), colormaps["RdBu_r"])
        self.image: Any = None
        name, units = field.variable.name, getattr(field.variable, "units", "")
        self.figure.colorbar(self.scale, ax=self.axes, label=f"{name} ({units})" if units else name)

    def fit_colours(self, records: list[int]) -> None:
        limit = max(float(np.abs(self.field.values(n).filled(0)).max()) for n in records) or 1
        self.scale.set_clim(-limit, limit)

    def show(self, record: int) -> None:
        field = self.field
        if self.image:
            self.image.remove()
        shading = {"cmap": self.scale.cmap, "norm": self.scale.norm}
        self.image = self.axes.pcolorfast(
            field.x.edges, field.z.edges, field.values(record), **shading
        )
        self.axes.set(xlim=field.x.edges[[0, -1]], ylim=field.z.edges[[0, -1]])
        what = getattr(field.variable, "long_name", field.variable.name)
        case = getattr(field.data, "case", "weather")
        units = str(getattr(field.data["t"], "units", "s")).replace(" since", "\nsince")
        self.axes.set_title(f"{case}: {what} at {field.times[record]:g} {units}")

    def draw(self, number: int, output: Path) -> None:
        count = len(self.records)
        if not -count <= number < count:
            raise InputError(f"{self.field.path} has {count} records, so there is no {number}")
        self.fit_colours([self.records[number]])
        self.show(self.records[number])
        with replacing(output) as partial:
            self.figure.savefig(partial, dpi=110)

    def animate(self, output: Path) -> None:
        kind = {".gif": "pillow", ".mp4": "ffmpeg"}.get(output.suffix.lower(), "")
        if not animation.writers.is_available(kind):
            raise InputError(f"cannot write {output}: use .gif, or .mp4 if ffmpeg is installed")
        self.fit_colours(self.records)
        writer = animation.writers[kind](fps=10)
        try:
            with replacing(output) as partial, writer.saving(self.figure, str(partial), dpi=80):
                for record in self.records:
                    self.show(record)
                    writer.grab_frame()
        except subprocess.CalledProcessError as error:
            raise InputError(f"cannot write {output}: ffmpeg has failed") from error
