"""The paths of parcels, from a file of CF trajectories: alone, or over a field."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import cm, colors
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from . import InputError, colours
from .axes import attribute, role_of, role_of_variable
from .field_file import Field, open_output, read_records
from .labels import legend_below, long_name_of
from .picture import Picture
from .units import factor, seconds_between, units_of

USUAL_PATHS = 150
# A line must not fade into the paper, or into the colours of a field.
RISING = ["black", "#5b2c9f", "#2a7fd4", "#3cc8e6"]
SIGNED = ["#08306b", "#3f8fd2", "#9a9a9a", "#e8663c", "#7f0000"]


def has_trajectories(path: Path) -> bool:
    with open_output(path) as data:
        return attribute(data, "featureType") == "trajectory"


class Trajectories:
    """At most so many paths. Of more, it keeps those whose height varies the most."""

    def __init__(self, path: Path, most: int | None) -> None:
        self.path, self.data = path, open_output(path)
        self.along = next((d for d in self.data.dimensions if role_of(self.data, d) == "T"), "")
        self.variables = {
            name: variable
            for name, variable in self.data.variables.items()
            if variable.ndim == 2 and self.along in variable.dimensions
        }
        self.places = {role_of_variable(v).lower(): v for v in self.variables.values()}
        self.letters = "".join(letter for letter in "xyz" if letter in self.places)
        if not has_trajectories(path) or len(self.letters) < 2:
            raise InputError(f"{path} has no trajectories with positions along time")
        self.records = read_records(path, self.data, self.along)
        self.times = np.array(list(self.records.times.values()))
        low, high = np.inf, -np.inf
        for heights in self.each_record(self.places[self.letters[-1]]):
            low, high = np.fmin(low, heights), np.fmax(high, heights)
        ranges = np.nan_to_num(np.subtract(high, low))
        self.count = len(ranges)
        self.chosen = np.sort(np.argsort(-ranges, kind="stable")[: most or USUAL_PATHS])
        self.kilometres = {x: self.values(self.places[x]) * self.to_km(x) for x in self.letters}

    def each_record(self, variable: Any) -> Iterable[np.ndarray]:
        for record in self.records.times:
            index = tuple(record if d == self.along else slice(None) for d in variable.dimensions)
            yield np.ma.filled(variable[index].astype(float), np.nan)

    def values(self, variable: Any) -> np.ndarray:
        """Over (time, path)."""
        return np.array([row[self.chosen] for row in self.each_record(variable)])

    def to_km(self, letter: str) -> float:
        scale = factor(units_of(self.places[letter], "m"), "km")
        if not scale:
            raise InputError(
                f"{self.path} has {letter} in {self.places[letter].units!r}, no length"
            )
        return scale

    def period(self, letter: str) -> float:
        return float(getattr(self.places[letter], "period", np.inf)) * self.to_km(letter)

    @property
    def words(self) -> str:
        shown = len(self.chosen)
        if shown == self.count:
            return f"{shown:,} parcel{'s' * (shown > 1)}"
        return f"the {shown:,} of {self.count:,} parcels whose {self.letters[-1]} varies most"


class Paths:
    """Draws them in a plane up to a time, with a dot where each is then."""

    def __init__(
        self, paths: Trajectories, name: str | None, limits: Sequence[float] | None = None
    ) -> None:
        self.paths = paths
        up = paths.letters[-1]
        if name and name not in paths.variables:
            raise InputError(f"{paths.path} has no {name}; it has: {', '.join(paths.variables)}")
        variable = paths.variables[name] if name else paths.places[up]
        self.shades = paths.values(variable) if name else paths.kilometres[up]
        self.words, self.units = long_name_of(variable), units_of(variable) if name else "km"
        low, high = limits or (float(np.nanmin(self.shades)), float(np.nanmax(self.shades)))
        if low < 0 < high and not limits:
            high = max(-low, high)
            low = -high
        shades = SIGNED if low == -high else RISING
        self.scale = cm.ScalarMappable(
            colors.Normalize(low, high), colors.LinearSegmentedColormap.from_list("paths", shades)
        )

    def draw(self, axes: Any, plane: str, time: float) -> Line2D:
        paths = self.paths
        count = int(np.searchsorted(paths.times, time + 1e-6, side="right"))
        points = np.stack([paths.kilometres[letter][:count] for letter in plane], axis=-1)
        # One that has crossed a periodic side leaves at that side, and comes in opposite.
        periods = np.array([paths.period(letter) for letter in plane])
        turns = np.round(np.diff(points, axis=0) / periods)
        jumps = turns * np.nan_to_num(periods, posinf=0)
        crossed = turns.any(axis=-1)
        leaving = np.stack([points[:-1], points[1:] - jumps], axis=2)
        entering = (leaving + jumps[:, :, None])[crossed]
        shades = (self.shades[:count][1:] + self.shades[:count][:-1]) / 2
        shading = {"cmap": self.scale.cmap, "norm": self.scale.norm, "zorder": 2}
        segments = np.concatenate([leaving.reshape(-1, 2, 2), entering])
        values = np.concatenate([shades.ravel(), shades[crossed]])
        axes.add_collection(LineCollection(segments, array=values, linewidths=0.6, **shading))
        if count:
            axes.scatter(*points[-1].T, s=4, c=self.shades[count - 1], linewidths=0, **shading)
        colour = self.scale.cmap(0.3)
        return Line2D(
            [], [], color=colour, linewidth=0.6, marker=".", markersize=4, label=paths.words
        )


class PathsOverField:
    """Projected onto the field's plane, and coloured by their height."""

    def __init__(self, paths: Trajectories, field: Field) -> None:
        self.lines, self.field = Paths(paths, None), field
        self.plane = field.x.letter + field.z.letter
        if not set(self.plane) <= set(paths.letters):
            raise InputError(f"{paths.path} has no positions in the plane of {self.plane}")
        self.shift = seconds_between(field.records.origin, paths.records.origin)

    def time_of(self, record: int) -> float:
        return self.field.times[record] - self.shift if self.field.records.are_timed else np.inf

    def fit(self, axes: Any, records: list[int]) -> None:
        paths = self.lines.paths
        if paths.times[0] > max(map(self.time_of, records)) + 1e-6:
            raise InputError(f"{paths.path} begins at {paths.times[0]:g} s, after this record")
        if paths.letters[-1] not in self.plane:
            words = f"{self.lines.words} of the parcels"
            colours.add_bar(axes, self.lines.scale, words, self.lines.units, pad=0.02)

    def draw(self, axes: Any, record: int) -> Line2D:
        return self.lines.draw(axes, self.plane, self.time_of(record))


class TrajectoryPicture(Picture):
    """From above and from the side, or else along one axis."""

    def __init__(
        self, paths: Trajectories, name: str | None, limits: Sequence[float] | None, across: str
    ) -> None:
        flat = "".join(x for x in paths.letters if getattr(paths.data, f"n{x}", 0) != 1)
        letters = paths.letters.replace(across, "") if across else flat
        if len(letters) < 2:
            raise InputError(f"{paths.path} has two dimensions, so it has no such section")
        self.planes = [(letters[0], up) for up in letters[1:]]
        self.paths, self.lines = paths, Paths(paths, name, limits)
        self.ends = {letter: self.ends_of(letter) for letter in letters}
        shapes = [np.ptp(self.ends[up]) / np.ptp(self.ends[along]) for along, up in self.planes]
        self.shapes = np.clip(shapes, 0.3, 1.3)
        tall = min(5.6 * self.shapes.sum(), 7.5) + 1.2
        figure = Figure(figsize=(7.2, tall), layout="compressed")
        records = list(paths.records.times)
        super().__init__(figure, records, f"{paths.path} has {len(records)} records")
        grid = figure.subplots(len(self.planes), height_ratios=self.shapes, squeeze=False)
        self.panels = grid[:, 0]

    def ends_of(self, letter: str) -> tuple[float, float]:
        places = self.paths.kilometres[letter]
        low, high = float(np.nanmin(places)), float(np.nanmax(places))
        margin = 0.04 * (high - low) or 0.5
        period = self.paths.period(letter)
        return max(low - margin, min(low, 0)), min(high + margin, period)

    def fit(self, records: list[int]) -> None:
        colours.add_bar(self.panels, self.lines.scale, self.lines.words, self.lines.units, pad=0.02)

    def show(self, record: int) -> None:
        records = self.paths.records
        for axes, (along, up), shape in zip(self.panels, self.planes, self.shapes, strict=True):
            axes.clear()
            key = self.lines.draw(axes, along + up, records.times[record])
            axes.set(xlim=self.ends[along], ylim=self.ends[up], box_aspect=shape)
            axes.set(xlabel=f"{along} (km)", ylabel=f"{up} (km)")
        subject = getattr(self.paths.data, "case", self.paths.path.name)
        self.panels[0].set_title(f"{subject}{records.when(record)}", fontsize="medium")
        legend_below(self.panels[-1], [key])
