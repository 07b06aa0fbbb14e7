"""An initial file means what CF says, and all that it holds is used or refused."""

import os

import numpy as np
import pytest
from conftest import notes
from inputs import KELVIN, METRES, SHEAR, SPEED, WARM, X, Z, write_fields

START = ["weather", "--steps", 1, "--initial", "i.nc"]
NO_AXES = {"x": None, "z": None}
needs_udunits = pytest.mark.skipif(
    os.environ.get("SQUALL_UDUNITS") == "FALSE", reason="this build lacks UDUNITS-2"
)


def over(dimensions, turn=lambda values: values):
    return {"theta": (dimensions, turn(WARM), KELVIN), "uwnd": (dimensions, turn(SHEAR), SPEED)}


ALIKE = {
    "one slice": {"t": ("t", [0.0], {"units": "s"})}
    | {"theta": ("t z y x", WARM[None, :, None], KELVIN)},
    "spelt out": {"uwnd": ("z x", SHEAR, {"units": "meters/second"})},
    "by axis": NO_AXES
    | {"a": ("a", X, METRES | {"axis": "X"}), "b": ("b", Z, METRES | {"axis": "Z"})}
    | over("a b", np.transpose),
    "by standard name": NO_AXES
    | {"east": ("east", X, METRES | {"standard_name": "projection_x_coordinate"})}
    | {"level": ("level", Z, METRES | {"standard_name": "height"})}
    | over("level east"),
    "positive down": NO_AXES
    | {"x": ("x", X, METRES), "d": ("d", Z, METRES | {"positive": "down"})}
    | over("d x", np.flipud),
}


@needs_udunits
@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("form", ALIKE)
def test_another_form_of_the_same_fields_has_the_same_digest(squall, form, ranks):
    write_fields("i.nc", **ALIKE[form])
    squall.run(*START, "--digest", "10a58bb77750fd3e", ranks=ranks)


@needs_udunits
def test_units_are_converted(squall):
    plain = squall.report(*START[:-1], write_fields("plain.nc"))
    knots = SHEAR * 3600 / 1852
    write_fields("i.nc", uwnd=("z x", knots, {"units": "knots"}), z=("z", Z / 100, {"units": "hm"}))
    other = squall.report(*START)
    for name in ("w_max", "d_energy"):
        assert other["metrics"][name] == pytest.approx(plain["metrics"][name], rel=1e-6)


SLICES = WARM[:, None] * np.array([1, 0.5, 0])[:, None]
REFUSED = {
    "other names": ({"uwnd": None, "u": ("z x", SHEAR, SPEED)}, [], [" u", "uwnd"]),
    "no units": ({"x": ("x", X / 1000, {}), "z": ("z", Z / 1000, {})}, [], ["has no units"]),
    "three slices": (
        {"y": ("y", [100.0, 300.0, 500.0], METRES | {"axis": "Y"}), "uwnd": None}
        | {"theta": ("z y x", SLICES, KELVIN)},
        [],
        [" y"],
    ),
    "a second wind": ({}, ["--wind", 20], ["--wind", "uwnd"]),
    "wrong units": ({"uwnd": ("z x", SHEAR, KELVIN)}, [], ["the units of uwnd"]),
    "pressure levels": ({"z": ("z", 1000 - Z / 20, {"units": "hPa"})}, [], ["hPa"]),
}


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("fault", REFUSED)
def test_what_would_be_dropped_or_misread_is_refused(squall, fault, ranks):
    changes, flags, causes = REFUSED[fault]
    write_fields("i.nc", **changes)
    message = squall.harmless_refusal(*START, *flags, ranks=ranks)
    assert all(cause in message for cause in causes), message


def test_what_is_assumed_or_ignored_is_printed(squall):
    write_fields("i.nc", x=("x", X, {}), z=("z", Z, {}), uwnd=None)
    printed = squall.run(*START, "--output", "o.nc").stdout
    assert all(f"has no {name}" in printed for name in ("dens", "uwnd", "wwnd"))
    assert "pressure" in notes(squall.report(*START[:-1], "o.nc"), "ignored")


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_restart_belongs_to_the_fields_that_it_began_with(squall, ranks):
    write_fields("warm.nc")
    write_fields("cold.nc", theta=("z x", -WARM, KELVIN))
    squall.run("weather", "--initial", "warm.nc", "--time", 20, "--checkpoint", "s.nc")
    restart = ["weather", "--time", 40, "--restart", "s.nc", "--checkpoint", "s.nc", "--initial"]
    assert "cold.nc is not what" in squall.harmless_refusal(*restart, "cold.nc", ranks=ranks)
    squall.run(*restart, "warm.nc", ranks=ranks)
