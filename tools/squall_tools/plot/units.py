"""Converts units through cf-units, and times through cftime."""

import functools
import re
from typing import Any

import cf_units
import cftime
import numpy as np

from . import InputError


@functools.cache
def factor(source: str, target: str) -> float | None:
    """What turns a difference in the one unit into one in the other, if anything does."""
    if source == target:
        return 1
    try:
        with cf_units.suppress_errors():
            ratio = cf_units.Unit(source) / cf_units.Unit(target)
            return float(ratio.convert(1.0, "1")) if ratio.is_dimensionless() else None
    except ValueError:
        return None


def units_of(variable: Any, default: str = "") -> str:
    return str(getattr(variable, "units", "")).strip() or default


def origin_of(variable: Any) -> Any:
    """The date from which a coordinate counts, or None, as for "seconds since start"."""
    if not re.search(r"(?i)\ssince\s+[-+]?\d", units_of(variable)):
        return None
    return cftime.num2date(0, units_of(variable), getattr(variable, "calendar", "standard"))


def seconds_of(variable: Any, values: np.ndarray) -> np.ndarray | None:
    """Finite times in seconds from their origin, or None if they are no times."""
    try:
        origin = origin_of(variable)
    except (TypeError, ValueError):
        return None
    if origin is None:
        scale = factor(re.split(r"(?i)\s+since\s", units_of(variable, "s"))[0], "s")
        return None if scale is None else values * scale
    step = cftime.num2date(1, units_of(variable), origin.calendar) - origin
    return values * step.total_seconds()


def seconds_between(origin: Any, other: Any) -> float:
    """How much later the other origin is. Times without a date count from their run's start."""
    if origin is None or other is None:
        return 0
    try:
        if other.calendar != origin.calendar:
            other = other.change_calendar(origin.calendar)
        return float((other - origin).total_seconds())
    except (TypeError, ValueError) as error:
        raise InputError(f"the files' calendars cannot be compared: {error}") from error
