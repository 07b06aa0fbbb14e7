"""Where a weather run gets its start from: a sounding, fields, a checkpoint or a branch."""

import os
import shutil
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray
from conftest import ROOT, checks, snapshot

GRID = ["--nx", 24, "--nz", 12]
SOUNDING = "950 295 14\n200 296 13 -5 1\n3000 310 5 9 2\n11000 350 0 25 3\n"
FIELDS = ["dens", "uwnd", "wwnd", "theta"]


def load(path):
    return xarray.load_dataset(path, decode_timedelta=False)


def test_a_sounding_gives_the_background_and_the_output_describes_the_state(squall):
    Path("s").write_text(SOUNDING)
    squall.run("weather", *GRID, "--sounding", "s", "--wind", 2, "--time", 20, "--output", "o.nc")
    o = load("o.nc")
    heights, fine = [0, 200, 3000, 11000], np.linspace(0, 10000, 120001)
    theta = np.interp(fine, heights, [295, 296, 310, 350])
    fall = np.r_[0, np.cumsum(9.8 / 1004 * 2 / (theta[1:] + theta[:-1]) * np.diff(fine))]
    exner = np.interp(o.z, fine, 0.95 ** (287 / 1004) - fall)
    assert np.allclose(o.theta_background, np.interp(o.z, fine, theta), rtol=1e-12)
    assert np.allclose(o.pressure_background, 1e5 * exner ** (1004 / 287), rtol=1e-9)
    assert np.allclose(o.uwnd_background, np.interp(o.z, heights, [-5, -5, 9, 25]) + 2)
    straight = (o.uwnd[0] - o.uwnd_background).drop_isel(z=[0, 3])  # Levels lie in these rows.
    assert abs(straight).max() < 0.05  # a mean by mass, against the value at the centre

    rho = o.dens + o.dens_background
    pressure = 1e5 * (287 * rho * (o.theta + o.theta_background) / 1e5) ** (1004 / 717)
    assert abs(pressure - o.pressure_background - o.pressure).max() < 1e-8 < abs(o.pressure).max()
    energy = rho * ((o.uwnd**2 + o.wwnd**2) / 2 + 9.8 * o.z) + 717 / 287 * pressure
    for total, density in ((o.mass, rho), (o.energy, energy)):
        assert np.allclose(total, density.mean(("x", "z")) * 2e8, rtol=1e-13)
    for name, field in (("u", o.uwnd), ("w", o.wwnd), ("theta", o.theta)):
        assert o[f"{name}_min"].equals(field.min(("x", "z")))
        assert o[f"{name}_max"].equals(field.max(("x", "z")))


@pytest.fixture
def fields():
    """Random fields on 14 x 12 cells, in a domain of 7 x 3 km."""
    random = np.random.default_rng(15)
    values = {name: (("z", "x"), random.uniform(-1, 1, (12, 14))) for name in FIELDS}
    data = xarray.Dataset(
        values, {"x": np.arange(250.0, 7000, 500), "z": np.arange(125, 3000, 250)}
    )
    return data.assign(dens=data.dens / 100)


def save(data, path="i.nc", **options):
    data.to_netcdf(path, **{"format": "NETCDF3_64BIT", **options})


def test_fields_from_python_are_the_first_record_in_any_layout(squall, fields):
    save(fields)
    flags = ["--steps", 3, "--buoyancy-frequency", 0.01]
    plain = squall.report("weather", "--initial", "i.nc", *flags, "--output", "o.nc")
    first = load("o.nc").isel(t=0, drop=True)
    xarray.testing.assert_allclose(first[FIELDS], fields, rtol=0, atol=1e-13)

    turned = fields.isel(z=slice(None, None, -1), x=slice(None, None, -1))
    turned = turned.assign_coords(x=("x", turned.x.values / 1000 - 3.5, {"units": "km"}))
    turned = xarray.concat([turned * 0, turned, turned * 0], "time").transpose("x", "time", "z")
    netcdf4 = os.environ.get("SQUALL_NETCDF4") == "TRUE"
    save(turned, "turned.nc", **({"format": "NETCDF4"} if netcdf4 else {}))
    start = ["--initial", "turned.nc", "--initial-record", 1]
    assert squall.report("weather", *start, *flags, ranks=4)["digest"] == plain["digest"]


def test_fields_that_are_left_out_take_their_defaults(squall, fields):
    save(fields[["theta"]].drop_vars(["x", "z"]))
    flags = ["--wind", 7, "--bubble-keeps", "pressure", "--height", 6000, "--steps", 0]
    squall.run("weather", "--initial", "i.nc", *flags, "--output", "o.nc")
    o = load("o.nc").isel(t=0)
    assert np.allclose(o.theta, fields.theta) and np.allclose(o.uwnd, 7) and o.z[0] == 250
    assert not o.wwnd.any() and not o.pressure.any()


BAD_FIELDS = {
    "too large for a potential temperature departure": lambda d: d.assign(theta=d.theta + 300),
    "wwnd in row 11 and column 0 is missing": lambda d: d.assign(wwnd=d.wwnd.where(d.z < 2800)),
    "lowest lies on the ground": lambda d: d.assign_coords(z=np.linspace(0, 3000, 12)),
    "the units of uwnd": lambda d: d.assign(uwnd=d.uwnd.assign_attrs(units="kg")),
    "y": lambda d: d.rename(z="y"),
    "none of the fields": lambda d: d[["theta"]].rename(theta="T"),
    "it has nx=14, but this run has nx=28": lambda d: d,
}


@pytest.mark.parametrize(("number", "cause"), list(enumerate(BAD_FIELDS)))
def test_bad_fields_are_refused_and_harm_nothing(squall, fields, number, cause):
    save(BAD_FIELDS[cause](fields))
    Path("o.nc").write_text("earlier")
    before = snapshot()
    flags = ["--initial", "i.nc", "--output", "o.nc", "--nx", 28 if "nx" in cause else 14]
    message = squall.refusal("weather", *flags, ranks=1 + number % 2)
    assert cause in message and "i.nc" in message and snapshot() == before


def test_a_record_of_an_output_brings_its_problem_with_it(squall):
    Path("s").write_text(SOUNDING)
    flags = [*GRID, "--sounding", "s", "--viscosity", 80, "--output-every", 2 * 25 / 9]
    squall.run("weather", *flags, "--steps", 4, "--output", "o.nc")
    Path("s").unlink()
    with netCDF4.Dataset("o.nc", "a") as file:
        file["t"][3] = np.nan  # as a killed run leaves it
    start = ["--initial", "o.nc", "--initial-record", -2]
    squall.run("weather", *start, "--steps", 2, "--output", "again.nc", ranks=2)
    again, whole = load("again.nc").isel(t=1, drop=True), load("o.nc").isel(t=2, drop=True)
    xarray.testing.assert_allclose(again, whole, rtol=1e-12, atol=1e-10)


# The digests pin these choices on every machine. The reference is their oracle, in weather_test.
CHOICES = {
    "42a4a48f381b8080": ["--case", "collision", "--walls", "linear"],
    "4f7a6a0a0e81870a": ["--case", "injection", "--faces", "sixth", "--viscosity", 90],
    "dc8c92e5275553b5": ["--case", "gravity-waves", "--damping-rate", 0.03],
    "c2f372bae3b53231": ["--case", "exact-wave"],
    "b1bef4bd374fc0da": ["--sounding", "s"],
    "4b7931218ab5f7e0": ["--initial", "i.nc", "--nx", 14],
}


@pytest.mark.parametrize("digest", CHOICES, ids=lambda digest: str(CHOICES[digest][1]))
def test_a_choice_has_one_digest_also_after_a_restart_without_flags(squall, fields, digest):
    Path("s").write_text(SOUNDING)
    save(fields)
    flags = [*GRID, *CHOICES[digest]]
    whole = squall.report("weather", *flags, "--steps", 12, "--digest", digest)
    squall.run("weather", *flags, "--steps", 5, "--checkpoint", "c.nc", ranks=2)
    Path("s").unlink()
    Path("i.nc").unlink()
    rest = squall.report("weather", "--restart", "c.nc", "--steps", 12, "--digest", digest)
    assert rest["problem"] == whole["problem"] and rest["checks"] == whole["checks"]
    assert rest["metrics"]["d_energy"] == whole["metrics"]["d_energy"]


def test_a_restart_without_flags_goes_on_to_the_end_that_was_planned(squall):
    files = ["--output", "o.nc", "--checkpoint", "c.nc"]
    flags = [*GRID, "--time", 500, "--output-every", 250, "--wall-time", 1e-9]
    assert not squall.report("weather", *flags, *files)["metrics"]["finished"]
    shutil.copy("c.nc", "early.nc")
    assert squall.report("weather", "--restart", "c.nc", *files)["metrics"]["time"] == 500
    assert np.allclose(load("o.nc").t, [0, 250, 500])
    assert squall.report("weather", *GRID, "--restart", "early.nc")["metrics"]["time"] == 500


def test_a_decks_digest_is_not_demanded_after_steps_of_the_reference(squall):
    Path("d.toml").write_text(f'nx = 12\nsteps = 6\ndigest = "{"0" * 16}"')
    restart = ["d.toml", "--restart", "c.nc", "--checkpoint", "c.nc"]
    squall.run("weather", "d.toml", "--steps", 2, "--checkpoint", "c.nc")
    squall.run("weather", *restart[:3], code=2)
    squall.run("weather", *restart, "--steps", 3, "--kernels", "reference")
    squall.run("weather", *restart, "--steps", 4)
    assert "platform" in checks(squall.report("weather", *restart))["digest"]["note"]
    old = squall.report("weather", "d.toml", "--restart", ROOT / "tests/stored/checkpoint-1.nc")
    assert "does not say" in checks(old)["digest"]["note"]


def test_a_branch_keeps_the_state_and_the_clock_and_takes_new_physics(squall):
    whole = squall.report("weather", *GRID, "--time", 60)
    squall.run("weather", *GRID, "--steps", 9, "--checkpoint", "c.nc", "--output", "o.nc")
    branch = ["--branch", "c.nc", "--time", 60]
    assert squall.report("weather", *branch)["digest"] == whole["digest"]

    branch += ["--cfl", 0.54, "--viscosity", 5000, "--output-every", 20]  # steps of 1 s
    changed = squall.report("weather", *branch, "--output", "b.nc")
    assert changed["metrics"]["steps"] == 9 + 35
    assert changed["metrics"]["w_max"] < 0.95 * whole["metrics"]["w_max"]
    assert np.allclose(load("b.nc").t, [25, 40, 60])
    assert load("b.nc").theta[0].values.tobytes() == load("o.nc").theta[-1].values.tobytes()

    # A job script repeats its command, with --restart added.
    files = ["--checkpoint", "b-state.nc", "--output", "parts.nc"]
    squall.run("weather", *branch, *files, "--time", 40, ranks=2)
    rest = squall.report("weather", *branch, *files, "--restart", "b-state.nc")
    assert rest["digest"] == changed["digest"] and load("parts.nc").theta.equals(load("b.nc").theta)

    for flags, cause in [
        (["--restart", "c.nc", "--viscosity", 5], "use --branch"),
        (["--branch", "c.nc", "--theta", 290], "it has theta=300"),
        (["--branch", "c.nc", "--time", 20], "past the end"),
        (["--branch", "c.nc", "--checkpoint", "c.nc"], "same file"),
        (["--restart", "b-state.nc", "--output", "o.nc"], "cannot append"),
    ]:
        assert cause in squall.refusal("weather", *flags)
