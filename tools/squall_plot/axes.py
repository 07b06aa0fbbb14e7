"""What the dimensions of a NetCDF file stand for, by the CF conventions."""

from typing import Any

from . import InputError
from .units import units_of

STANDARD_NAMES = {
    "X": "projection_x_coordinate longitude grid_longitude",
    "Y": "projection_y_coordinate latitude grid_latitude",
    "Z": "height altitude depth air_pressure height_above_mean_sea_level",
    "T": "time forecast_period",
}
NAMES = {
    "X": "x lon longitude west_east",
    "Y": "y lat latitude south_north",
    "Z": "z height altitude depth bottom_top",
    "T": "t time",
}


def attribute(variable: Any, name: str) -> str:
    return str(getattr(variable, name, "")).strip().lower()


def listed_under(word: str, lists: dict[str, str]) -> str:
    return next((role for role, words in lists.items() if word.lower() in words.split()), "")


def role_of_variable(variable: Any) -> str:
    """X, Y, Z, T or nothing. Its name decides only if its attributes say nothing."""
    signs = {
        attribute(variable, "axis").upper(),
        "Z" if attribute(variable, "positive") else "",
        listed_under(attribute(variable, "standard_name"), STANDARD_NAMES),
        "T" if "since" in units_of(variable).lower().split() else "",
    } & set(NAMES)
    if len(signs) > 1:
        raise InputError(f"the attributes of {variable.name} name different axes")
    return signs.pop() if signs else listed_under(variable.name, NAMES)


def coordinate_of(data: Any, dimension: str) -> Any:
    """The variable of the dimension's name, or else another along it that is an axis, or None."""
    along = [each for each in data.variables.values() if each.dimensions == (dimension,)]
    named = [each for each in along if each.name == dimension]
    return next(iter(named or filter(role_of_variable, along)), None)


def role_of(data: Any, dimension: str) -> str:
    coordinate = coordinate_of(data, dimension)
    own = "" if coordinate is None else role_of_variable(coordinate)
    return own or listed_under(dimension, NAMES)


def points_down(coordinate: Any) -> bool:
    is_depth = "depth" in (attribute(coordinate, "standard_name"), coordinate.name.lower())
    return (attribute(coordinate, "positive") or ("down" if is_depth else "up")) == "down"
