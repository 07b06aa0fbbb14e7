"""Pictures and animations of a weather field."""

from pathlib import Path

import netCDF4
import numpy as np
from matplotlib import animation
from matplotlib.figure import Figure

from . import InputError

MOST_PIXELS = 2048  # across; a finer grid is sampled


class FieldPicture:
    """One variable of an output file, and a figure that shows one record of it at a time."""

    def __init__(self, path: Path, name: str) -> None:
        self.data = netCDF4.Dataset(path)
        self.data.set_auto_mask(False)
        known = [n for n, v in self.data.variables.items() if v.dimensions == ("t", "z", "x")]
        if name not in known:
            raise InputError(f"{path} has no field {name}; it has: {', '.join(known) or 'none'}")
        self.field = self.data[name]
        self.times = self.data["t"][:]
        # A record that a killed run did not finish has the time NaN.
        self.records = [int(n) for n in np.flatnonzero(np.isfinite(self.times))]
        if not self.records:
            raise InputError(f"{path} has no whole record")

        length = getattr(self.data, "length", 20000) / 1000
        height = getattr(self.data, "height", 10000) / 1000
        tall = min(max(6.6 * height / length, 1.2), 7) + 0.9
        self.figure = Figure(figsize=(8, tall), layout="constrained")
        self.axes = self.figure.add_subplot(xlabel="x (km)", ylabel="z (km)")
        self.image = self.axes.imshow(
            [[0]], origin="lower", extent=(0, length, 0, height), cmap="RdBu_r", aspect="auto"
        )
        units = getattr(self.field, "units", "")
        self.figure.colorbar(self.image, label=f"{name} ({units})" if units else name)

    def values(self, record: int) -> np.ndarray:
        down, across = (size // MOST_PIXELS + 1 for size in self.field.shape[1:])
        return np.asarray(self.field[record, ::down, ::across])

    def fit_colours(self, records: list[int]) -> None:
        limit = max(float(np.abs(self.values(record)).max()) for record in records) or 1
        self.image.set_clim(-limit, limit)

    def show(self, record: int) -> None:
        self.image.set_data(self.values(record))
        what = getattr(self.field, "long_name", self.field.name)
        case = getattr(self.data, "case", "weather")
        self.axes.set_title(f"{case}: {what} at {self.times[record]:g} s")


def draw(path: Path, name: str, number: int, output: Path) -> None:
    picture = FieldPicture(path, name)
    if not -len(picture.records) <= number < len(picture.records):
        raise InputError(f"{path} has {len(picture.records)} records, so there is no {number}")
    picture.fit_colours([picture.records[number]])
    picture.show(picture.records[number])
    picture.figure.savefig(output, dpi=110)


def animate(path: Path, name: str, output: Path) -> None:
    kind = {".gif": "pillow", ".mp4": "ffmpeg"}.get(output.suffix.lower(), "")
    if not animation.writers.is_available(kind):
        raise InputError(f"cannot write {output}: use .gif, or .mp4 if ffmpeg is installed")
    picture = FieldPicture(path, name)
    picture.fit_colours(picture.records)
    writer = animation.writers[kind](fps=10)
    with writer.saving(picture.figure, str(output), dpi=80):
        for record in picture.records:
            picture.show(record)
            writer.grab_frame()
