"""Converts units through the UDUNITS-2 library, and times through cftime."""

import ctypes
import ctypes.util
import functools
import re
from typing import Any

import cftime
import numpy as np

from . import InputError


@functools.cache
def udunits() -> tuple[Any, int]:
    """The library and its table of units."""
    try:
        library = ctypes.CDLL(ctypes.util.find_library("udunits2") or "libudunits2.so.0")
    except OSError as error:
        raise InputError("converting units needs the library UDUNITS-2; install it") from error
    pointer, number = ctypes.c_void_p, ctypes.c_double
    for name, result, arguments in [
        ("ut_read_xml", pointer, [ctypes.c_char_p]),
        ("ut_parse", pointer, [pointer, ctypes.c_char_p, ctypes.c_int]),
        ("ut_divide", pointer, [pointer, pointer]),
        ("ut_is_dimensionless", ctypes.c_int, [pointer]),
        ("ut_get_converter", pointer, [pointer, pointer]),
        ("cv_convert_double", number, [pointer, number]),
    ]:
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    library.ut_set_error_message_handler(library.ut_ignore)
    system = library.ut_read_xml(None)
    if not system:
        raise InputError("UDUNITS-2 cannot read its table of units; set UDUNITS2_XML_PATH")
    return library, system


@functools.cache
def factor(source: str, target: str) -> float | None:
    """What turns a difference in the one unit into one in the other, if anything does."""
    if source == target:
        return 1
    library, system = udunits()
    utf8 = 2
    a, b, one = (library.ut_parse(system, text.encode(), utf8) for text in (source, target, "1"))
    ratio = library.ut_divide(a, b) if a and b else None
    if not ratio or not library.ut_is_dimensionless(ratio):
        return None
    return float(library.cv_convert_double(library.ut_get_converter(ratio, one), 1))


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
