"""The profiles of a sounding, from WRF's input_sounding or from the background of an output."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from . import InputError
from .field_file import open_output, values_of

GRAVITY, RD, RV, CP = 9.81, 287, 461.5, 1004.5
MOST_BYTES = 1 << 22
# A spreadsheet's errors start with # too, but stand for numbers.
COMMENT = re.compile(r"(!|#(?!DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)).*")


@dataclass(frozen=True)
class Profiles:
    """In SI units, from the ground up."""

    z: np.ndarray
    pressure: np.ndarray
    theta: np.ndarray
    vapour: np.ndarray
    u: np.ndarray
    v: np.ndarray

    @property
    def temperature(self) -> np.ndarray:
        return np.asarray(self.theta * (self.pressure / 1e5) ** (RD / CP))


def rows_of(path: Path) -> list[list[float]]:
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} is too large for a sounding")
    rows: list[list[float]] = []
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        words = re.split(r"\s*[,;]\s*|\s+", COMMENT.sub("", line).strip(" \t,;").lower())
        if words == [""]:
            continue
        wanted = (
            "height, theta, mixing ratio, u and v" if rows else "pressure, theta and mixing ratio"
        )
        try:
            row = [float(word.replace("d", "e")) for word in words]
        except ValueError:
            row = []
        if len(row) != (5 if rows else 3) or not np.isfinite(row).all():
            raise InputError(
                f"{path}:{number}: it must hold the {wanted}; a heading must begin with #"
            )
        is_higher = row[0] > rows[-1][0] if len(rows) > 1 else row[0] >= (0 if rows else 100)
        if not (is_higher and 100 <= row[1] <= 5000 and 0 <= row[2] <= 50):
            raise InputError(
                f"{path}:{number}: the heights must rise, and the units must be hPa, m, K and g/kg"
            )
        rows.append(row)
    if len(rows) < 2 or rows[-1][0] == 0:
        raise InputError(f"the sounding {path} has no level above the ground")
    return rows


def from_text(path: Path) -> Profiles:
    (millibars, theta, grams), *levels = rows_of(path)
    if levels[0][0] > 0:
        levels.insert(0, [0, theta, grams, *levels[0][3:]])
    heights, *columns = np.transpose(levels)
    top = min(heights[-1], 30000)
    z = np.union1d(np.arange(0, top, 50), heights[heights <= top])
    thetas, vapour, u, v = (np.interp(z, heights, column) for column in columns)
    vapour /= 1000
    slope = GRAVITY * (1 + vapour) / (CP * thetas * (1 + RV / RD * vapour))
    falls = np.diff(z) * (slope[1:] + slope[:-1]) / 2
    exner = (millibars / 1000) ** (RD / CP) - np.r_[0, np.cumsum(falls)]
    air = exner > 0.1
    return Profiles(z[air], 1e5 * exner[air] ** (CP / RD), thetas[air], vapour[air], u[air], v[air])


def read_profiles(path: Path) -> Profiles:
    with path.open("rb") as file:
        if not file.read(4).startswith((b"CDF", b"\x89HDF")):
            return from_text(path)
    data = open_output(path)
    names = ["z", *(f"{name}_background" for name in ("pressure", "theta", "qv", "uwnd", "vwnd"))]
    if missing := [name for name in names if name not in data.variables]:
        raise InputError(f"{path} has no {missing[0]}, so it holds no sounding")
    return Profiles(*(values_of(data[name]) for name in names))
