"""Reads a field in a plane from a NetCDF file that any tool has written."""

import mmap
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import netCDF4
import numpy as np

from . import InputError, axes, units

MOST_PIXELS = 2048  # across; a finer grid is sampled
LOWEST = -np.inf  # in place of the metres of a section


@dataclass(frozen=True)
class Axis:
    dimension: str
    letter: str  # x, y or z
    cells: np.ndarray  # which cells of the file are shown, from the least coordinate to the most
    edges: np.ndarray  # of those cells, in kilometres

    @property
    def centres(self) -> np.ndarray:
        return (self.edges[1:] + self.edges[:-1]) / 2


@dataclass(frozen=True)
class Records:
    dimension: str = ""  # none if the file has one state, and no time
    origin: Any = None  # the date from which the times count, if they have one
    times: dict[int, float] = field(default_factory=lambda: {0: 0.0})  # of whole records, rising
    are_timed: bool = False  # or else only numbered

    def when(self, record: int) -> str:
        if not self.are_timed:
            return f" in record {record}" if self.dimension else ""
        return f" at {self.times[record]:g} s" + (f"\nsince {self.origin}" if self.origin else "")


class Section(NamedTuple):
    letter: str  # of the axis across which it cuts
    metres: float | None = None  # or else the middle
    has_units: bool = True


class Cut(NamedTuple):
    dimension: str
    layer: int
    section: Section  # where that really lies


@dataclass(frozen=True)
class Field:
    path: Path
    data: Any
    variable: Any
    x: Axis  # across the picture
    z: Axis  # up it
    records: Records
    cut: Cut | None = None  # of a field in three dimensions
    asked: Section | None = None  # the section that it was read with
    level: str = ""  # says where its cut lies, if it is drawn over a field that has none

    @property
    def times(self) -> dict[int, float]:
        return self.records.times

    def values(self, record: int) -> np.ma.MaskedArray:
        """One record over (z, x). Missing values are masked."""
        names = self.variable.dimensions
        index = tuple(
            slice(None, None, stride(len(self.data.dimensions[name])))
            if name in (self.x.dimension, self.z.dimension)
            else self.cut.layer
            if self.cut and name == self.cut.dimension
            else record * (name == self.records.dimension)
            for name in names
        )
        plane = np.ma.masked_invalid(self.variable[index])
        plane = plane if names.index(self.z.dimension) < names.index(self.x.dimension) else plane.T
        return plane[np.ix_(self.z.cells, self.x.cells)]

    def sibling(self, name: str, is_staggered: bool = False) -> "Field":
        """Another field of the same file, on the same cells or, if staggered, in the same plane.
        Over a field of the ground, it is the lowest layer unless a section was asked for."""
        (across,) = set("xyz") - {self.x.letter, self.z.letter}
        section = self.cut.section if self.cut else self.asked or Section(across, LOWEST)
        other = field_of(self.path, self.data, name, section, may_lack_axis=True)
        for ours, theirs in ((self.x, other.x), (self.z, other.z)):
            if ours.letter != theirs.letter or not (
                is_staggered or ours.dimension == theirs.dimension
            ):
                raise InputError(f"{name} and {self.variable.name} in {self.path} have other cells")
        level = " at {} = {:g} m".format(*other.cut.section) if other.cut and not self.cut else ""
        return replace(other, records=self.records, level=level)

    def factor_to(self, other: "Field") -> float:
        """What turns this field's values into the units of the other."""
        own, wanted = units.units_of(self.variable), units.units_of(other.variable)
        scale = units.factor(own, wanted) if own and wanted else 1
        if scale is None:
            raise InputError(
                f"{self.path} has {self.variable.name} in {own!r}, "
                f"which cannot be converted to {wanted!r}"
            )
        return scale


def stride(cells: int) -> int:
    return cells // MOST_PIXELS + 1


def last_values(content: bytes | mmap.mmap) -> list[bytes]:
    with netCDF4.Dataset("content", memory=content) as data:
        data.set_auto_maskandscale(False)
        return [np.array(v[(-1,) * v.ndim]).tobytes() for v in data.variables.values() if v.size]


def is_truncated(path: Path) -> bool:
    """NetCDF reads zeros past the end of a classic file, but not past the end of one in memory."""
    padding = 1 << 16  # It reads ahead in the header, which could pass the end of a small file.
    try:
        if path.stat().st_size < 1 << 20:
            content = path.read_bytes()
            return last_values(content + b"\0" * padding) != last_values(content + b"?" * padding)
        with path.open("rb") as file:
            last_values(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    except (OSError, RuntimeError):
        return True
    return False


def values_of(variable: Any) -> np.ndarray:
    return np.ma.filled(variable[:].astype(float), np.nan)


def centres_of(path: Path, data: Any, name: str) -> np.ndarray:
    """In kilometres."""
    coordinate = axes.coordinate_of(data, name)
    if coordinate is None:
        raise InputError(f"{path} has no coordinate {name}")
    given = units.units_of(coordinate)
    if not given:
        print(f"squall-plot: assumed: {name} in {path} has no units, and is in m", file=sys.stderr)
    scale = 1000 if given == "km" else units.factor(given or "m", "m")
    if not scale:
        raise InputError(f"{path} has {name} in {given!r}, which is no length")
    centres = values_of(coordinate) * (scale / 1000) * (-1 if axes.points_down(coordinate) else 1)
    if not len(centres) or not np.isfinite(centres).all() or len(set(centres)) < len(centres):
        raise InputError(f"{path} has missing or repeated values of {name}")
    return centres


def read_cut(path: Path, data: Any, name: str, section: Section) -> Cut:
    """The layer of cells that is nearest to the section."""
    metres = 1000 * centres_of(path, data, name)
    index = int(np.argsort(metres)[len(metres) // 2])
    if section.metres == LOWEST:
        index = int(metres.argmin())
    elif section.metres is not None:
        index = int(np.abs(metres - section.metres).argmin())
        cell = np.diff(np.sort(metres)).max()
        fits_in_km = np.abs(metres - 1000 * section.metres).min() <= cell
        is_centre = section.metres == 0 or np.isclose(metres[index], section.metres)
        if fits_in_km and not is_centre and not section.has_units:
            given = f"{section.letter}={section.metres:g}"
            raise InputError(f"--section {given} may be in km; write {given}km or {given}m")
        if abs(metres[index] - section.metres) > cell:
            raise InputError(f"{path} has {name} only from {metres.min():g} to {metres.max():g} m")
    return Cut(name, index, Section(section.letter, float(metres[index])))


def read_axis(path: Path, data: Any, name: str, letter: str) -> Axis:
    centres = centres_of(path, data, name)
    ordered = np.sort(centres)
    gaps = np.diff(ordered) if len(ordered) > 1 else [0.1]
    cells = np.argsort(centres[:: stride(len(centres))])
    shown = centres[:: stride(len(centres))][cells]
    between = (shown[1:] + shown[:-1]) / 2
    return Axis(
        name, letter, cells, np.r_[ordered[0] - gaps[0] / 2, between, ordered[-1] + gaps[-1] / 2]
    )


def open_output(path: Path) -> Any:
    if path.stat().st_size == 0:
        raise InputError(f"{path} is empty")
    data = netCDF4.Dataset(path.resolve())  # An absolute path cannot pass for a URL.
    if data.disk_format == "NETCDF3" and is_truncated(path):
        raise InputError(f"{path} is truncated: it is shorter than its header says")
    return data


def read_records(path: Path, data: Any, dimension: str) -> Records:
    """A record that a killed run did not finish has the time NaN, and is left out."""
    coordinate = axes.coordinate_of(data, dimension)
    if coordinate is None:
        numbers = range(len(data.dimensions[dimension]))
        records = Records(dimension, None, {n: float(n) for n in numbers})
    else:
        seconds = units.seconds_of(coordinate, values_of(coordinate))
        if seconds is None:
            raise InputError(f"{path} has {dimension} in {coordinate.units!r}, which is no time")
        rising = np.argsort(seconds, kind="stable")
        times = {int(n): float(seconds[n]) for n in rising if np.isfinite(seconds[n])}
        records = Records(dimension, units.origin_of(coordinate), times, are_timed=True)
    if not records.times:
        raise InputError(f"{path} has no whole record")
    return records


def plane_of(sizes: dict[str, int], section: Section | None) -> str:
    """The letters of a picture's axes, given the cells along each axis that the field has."""
    if len(sizes) == 3 and not section:
        return (
            "xy" if sizes["z"] == 1 < sizes["y"] else "yz" if sizes["x"] == 1 < sizes["y"] else "xz"
        )
    return "".join(letter for letter in sorted(sizes) if not section or letter != section.letter)


def field_of(
    path: Path, data: Any, name: str | None, section: Section | None, may_lack_axis: bool = False
) -> Field:
    role = {dimension: axes.role_of(data, dimension).lower() for dimension in data.dimensions}

    def is_field(variable: Any) -> bool:
        letters = [role[each] for each in variable.dimensions if role[each] in ("x", "y", "z")]
        return len(letters) == len(set(letters)) > 1

    known = [known for known, variable in data.variables.items() if is_field(variable)]
    name = name or ("theta" if "theta" in known or not known else known[0])
    if name not in known:
        raise InputError(f"{path} has no field {name}; it has: {', '.join(known) or 'none'}")
    dimensions = data[name].dimensions
    by_role = {role[dimension]: dimension for dimension in dimensions}
    sizes = {letter: len(data.dimensions[by_role[letter]]) for letter in "xyz" if letter in by_role}
    plane = plane_of(sizes, section)
    if len(plane) < 2:
        raise InputError(f"{name} in {path} has two dimensions, so it has no such section")
    if section and section.metres is not None and section.letter not in sizes and not may_lack_axis:
        raise InputError(f"{name} in {path} has no axis {section.letter}, so leave --section out")
    cut = None
    for letter in (letter for letter in sizes if letter not in plane and sizes[letter] > 1):
        cut = read_cut(path, data, by_role[letter], section or Section(letter))
    longer = [d for d in dimensions if role[d] not in sizes and len(data.dimensions[d]) != 1]
    along = by_role.get("t") or next((d for d in longer if not role[d]), "")
    if slices := [dimension for dimension in longer if dimension != along]:
        raise InputError(f"{name} in {path} has several slices along {slices[0]}; keep one")
    across, up = (read_axis(path, data, by_role[letter], letter) for letter in plane)
    records = read_records(path, data, along) if along else Records()
    return Field(path, data, data[name], across, up, records, cut, section)


def read_field(
    path: Path, name: str | None, section: Section | None, may_lack_axis: bool = False
) -> Field:
    """Without a name, it is theta or else the file's first field."""
    return field_of(path, open_output(path), name, section, may_lack_axis)
