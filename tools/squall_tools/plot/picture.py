"""What pictures of records share: one of them as a still, or all as an animation."""

import subprocess
from pathlib import Path

from matplotlib import animation
from matplotlib.figure import Figure

from ..files import replacing
from . import InputError

DOTS_AN_INCH = 200


def save(figure: Figure, output: Path) -> None:
    """In the format that the name's ending says, such as .png, .pdf or .svg."""
    with replacing(output) as partial:
        figure.savefig(partial, dpi=DOTS_AN_INCH, bbox_inches="tight", pad_inches=0.06)


class Picture:
    def __init__(self, figure: Figure, records: list[int], source: str) -> None:
        """`source` says what has how many records."""
        self.figure, self.records, self.source = figure, records, source

    def fit(self, records: list[int]) -> None:
        """Chooses the scales, so that they suit all of these records."""
        raise NotImplementedError

    def show(self, record: int) -> None:
        raise NotImplementedError

    def draw(self, number: int | None, output: Path) -> None:
        number = -1 if number is None else number
        if not -len(self.records) <= number < len(self.records):
            raise InputError(f"{self.source}, so there is no {number}")
        self.fit([self.records[number]])
        self.show(self.records[number])
        save(self.figure, output)

    def animate(self, output: Path) -> None:
        kind = {".gif": "pillow", ".mp4": "ffmpeg"}.get(output.suffix.lower(), "")
        if not animation.writers.is_available(kind):
            raise InputError(f"cannot write {output}: use .gif, or .mp4 if ffmpeg is installed")
        self.fit(self.records)
        writer = animation.writers[kind](fps=10)
        try:
            with replacing(output) as partial, writer.saving(self.figure, str(partial), dpi=100):
                for record in self.records:
                    self.show(record)
                    writer.grab_frame()
                    self.figure.set_layout_engine("none")  # The axes must not move between frames.
        except subprocess.CalledProcessError as error:
            raise InputError(f"cannot write {output}: ffmpeg has failed") from error
