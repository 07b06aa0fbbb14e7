"""What the dimensions of a NetCDF file stand for, as cf-xarray reads the CF conventions."""

import functools
from typing import Any

import cf_xarray
import numpy as np
import xarray

from . import InputError

# The axis for which each of cf-xarray's keys stands.
KEYS = {"X": "X", "longitude": "X", "Y": "Y", "latitude": "Y", "Z": "Z", "vertical": "Z"}
KEYS |= {"T": "T", "time": "T", "elapsed": "T"}
# xarray cannot decode every time, such as "seconds since start", so the units must tell.
ELAPSED = {"elapsed": {"units": r".*\ssince\b", "standard_name": "forecast_period$"}}
# For a dimension whose attributes say nothing.
NAMES = {
    "X": "x lon longitude west_east",
    "Y": "y lat latitude south_north",
    "Z": "z height altitude depth bottom_top",
    "T": "t time",
}


def attribute(variable: Any, name: str) -> str:
    return str(getattr(variable, name, "")).strip().lower()


@functools.cache
def roles_by_attributes(axis: str, positive: str, standard_name: str, units: str) -> set[str]:
    attributes = {
        "axis": axis,
        "positive": positive,
        "standard_name": standard_name,
        "units": units,
    }
    line = xarray.Dataset(coords={"line": ("point", np.zeros(1), attributes)})
    with cf_xarray.set_options(custom_criteria=ELAPSED):
        return {role for key, role in KEYS.items() if key in line.cf}


def role_by_name(name: str) -> str:
    return next((role for role, names in NAMES.items() if name.lower() in names.split()), "")


def role_of_variable(variable: Any) -> str:
    """X, Y, Z, T or nothing. Its name decides only if its attributes say nothing."""
    axis, *others = (attribute(variable, n) for n in ("axis", "positive", "standard_name", "units"))
    roles = roles_by_attributes(axis.upper(), *others)
    if len(roles) > 1:
        raise InputError(f"the attributes of {variable.name} name different axes")
    return next(iter(roles), role_by_name(variable.name))


def coordinate_of(data: Any, dimension: str) -> Any:
    """The variable of the dimension's name, or else another along it that is an axis, or None."""
    along = [each for each in data.variables.values() if each.dimensions == (dimension,)]
    named = [each for each in along if each.name == dimension]
    return next(iter(named or filter(role_of_variable, along)), None)


def role_of(data: Any, dimension: str) -> str:
    coordinate = coordinate_of(data, dimension)
    own = "" if coordinate is None else role_of_variable(coordinate)
    return own or role_by_name(dimension)


def points_down(coordinate: Any) -> bool:
    is_depth = "depth" in (attribute(coordinate, "standard_name"), coordinate.name.lower())
    return (attribute(coordinate, "positive") or ("down" if is_depth else "up")) == "down"
