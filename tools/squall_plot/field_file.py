"""Reads a field of a weather output file, which another tool may have changed."""

import mmap
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np

from . import InputError

MOST_PIXELS = 2048  # across; a finer grid is sampled
KILOMETRES = {"m": 1e-3, "meter": 1e-3, "metre": 1e-3, "km": 1, "kilometer": 1, "kilometre": 1}


@dataclass(frozen=True)
class Axis:
    cells: np.ndarray  # which cells of the file are shown, from the least coordinate to the most
    edges: np.ndarray  # of those cells, in kilometres

    @property
    def centres(self) -> np.ndarray:
        return (self.edges[1:] + self.edges[:-1]) / 2


@dataclass(frozen=True)
class Field:
    path: Path
    data: Any
    variable: Any
    x: Axis
    z: Axis
    times: dict[int, float]  # of the whole records

    def values(self, record: int) -> np.ma.MaskedArray:
        """One record over (z, x). Missing values are masked."""
        names = self.variable.dimensions
        index = tuple(
            record if name == "t" else slice(None, None, stride(len(self.data.dimensions[name])))
            for name in names
        )
        plane = np.ma.masked_invalid(self.variable[index])
        plane = plane if names.index("z") < names.index("x") else plane.T
        return plane[np.ix_(self.z.cells, self.x.cells)]

    def sibling(self, name: str) -> "Field":
        """Another field of the same file."""
        return replace(self, variable=field_variable(self.path, self.data, name))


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


def coordinate(path: Path, data: Any, name: str) -> np.ndarray:
    if name not in data.variables or data[name].dimensions != (name,):
        raise InputError(f"{path} has no coordinate {name}")
    return np.ma.filled(data[name][:].astype(float), np.nan)


def read_axis(path: Path, data: Any, name: str) -> Axis:
    centres = coordinate(path, data, name)
    units = str(getattr(data[name], "units", "m"))
    scale = KILOMETRES.get(units.strip().lower().removesuffix("s"))
    if not scale:
        raise InputError(f"{path} has {name} in {units!r}, and not in m or km")
    centres = centres * scale
    if not len(centres) or not np.isfinite(centres).all() or len(set(centres)) < len(centres):
        raise InputError(f"{path} has missing or repeated values of {name}")
    ordered = np.sort(centres)
    gaps = np.diff(ordered) if len(ordered) > 1 else [0.1]
    cells = np.argsort(centres[:: stride(len(centres))])
    shown = centres[:: stride(len(centres))][cells]
    between = (shown[1:] + shown[:-1]) / 2
    return Axis(cells, np.r_[ordered[0] - gaps[0] / 2, between, ordered[-1] + gaps[-1] / 2])


def open_output(path: Path) -> Any:
    if path.stat().st_size == 0:
        raise InputError(f"{path} is empty")
    data = netCDF4.Dataset(path.resolve())  # An absolute path cannot pass for a URL.
    if data.disk_format == "NETCDF3" and is_truncated(path):
        raise InputError(f"{path} is truncated: it is shorter than its header says")
    return data


def whole_records(path: Path, data: Any) -> dict[int, float]:
    """The time of each record, but for one that a killed run did not finish, which has NaN."""
    times = {n: float(t) for n, t in enumerate(coordinate(path, data, "t")) if np.isfinite(t)}
    if not times:
        raise InputError(f"{path} has no whole record")
    return times


def field_variable(path: Path, data: Any, name: str) -> Any:
    known = [n for n, v in data.variables.items() if sorted(v.dimensions) == ["t", "x", "z"]]
    if name not in known:
        raise InputError(f"{path} has no field {name}; it has: {', '.join(known) or 'none'}")
    return data[name]


def read_field(path: Path, name: str) -> Field:
    data = open_output(path)
    variable, times = field_variable(path, data, name), whole_records(path, data)
    return Field(
        path, data, variable, read_axis(path, data, "x"), read_axis(path, data, "z"), times
    )
