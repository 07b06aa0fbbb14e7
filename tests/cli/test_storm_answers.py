"""The storm against CM1, ERF, WRF, two published benchmarks and an exact solution."""

import math

import netCDF4
import pytest
from conftest import FULL_SIZE, ROOT, checks


def test_the_supercell_grows_and_rains_as_in_cm1(squall):
    grid = ["--nx", 64, "--ny", 64, "--length", 64000, "--width", 64000]
    output = ["--output", "s.nc", "--output-every", 300, "--variables", "rain"]
    report = squall.report("storm", *grid, *output, ranks=2)
    with netCDF4.Dataset("s.nc") as data:
        w = dict(zip(data["t"][:], data["w_max"][:], strict=True))
    assert w[600] == pytest.approx(1.123, rel=0.03)
    assert w[1200] == pytest.approx(14.17, rel=0.1)
    assert w[3000] + w[3300] + w[3600] == pytest.approx(43.57 + 49.8 + 44.66, rel=0.15)
    assert report["metrics"]["rain_kg"] == pytest.approx(2.309e9, rel=0.25)
    assert checks(report)["rain_kg"]["passed"] and abs(report["metrics"]["d_water"]) < 1e-14


# CM1's means from 2400 s on of the largest w, qi, qs and qg, without and with turbulence.
CM1_ICE = {
    "none": {"w_max": 48.58, "qi_max": 3.120e-4, "qs_max": 3.776e-3, "qg_max": 1.267e-2},
    "smagorinsky": {"w_max": 40.43, "qi_max": 2.756e-4, "qs_max": 3.106e-3, "qg_max": 1.059e-2},
}
ICE_RUNS = [
    ("smagorinsky", "single"),
    ("none", "double"),
    ("smagorinsky", "double"),
    ("none", "single"),
]


@pytest.mark.parametrize(("turbulence", "precision"), ICE_RUNS[: 4 if FULL_SIZE else 1])
def test_the_supercell_with_ice_is_that_of_cm1(squall, turbulence, precision):
    flags = ["--turbulence", turbulence, "--precision", precision, "--variables", "rain"]
    report = squall.report(
        "storm", ROOT / "inputs/ice-storm.toml", *flags, "--output", "s.nc", ranks=2
    )
    with netCDF4.Dataset("s.nc") as data:
        late = data["t"][:] >= 2400
        for name, mean in CM1_ICE[turbulence].items():
            assert data[name][late].mean() == pytest.approx(
                mean, rel=0.15 if name == "w_max" else 0.25
            )
    found = checks(report)
    assert all(found[name]["passed"] for name in ("snow_kg", "graupel_kg", "water", "positive"))
    assert found["digest"]["passed"] == ((turbulence, precision) == ICE_RUNS[0])


def test_the_exact_wave_converges_in_second_order_with_unequal_sides(squall):
    coarse, fine = (
        squall.report("storm", "--case", "exact-wave", "--nx", 5 * n, "--ny", 4 * n, "--nz", 3 * n)
        for n in (4, 8)
    )
    assert fine["problem"]["length"] != fine["problem"]["width"]
    for name in ("error_dens", "error_wmom", "error_rhot"):
        assert math.log2(coarse["metrics"][name] / fine["metrics"][name]) > 1.9, name
    assert checks(fine)["error_wmom"]["passed"]


def test_the_study_refines_all_three_axes(squall):
    command = f"{squall.folder}/squall-storm --case exact-wave --time 50"
    table = squall.run("study", "convergence", command, "--grids", 10, 20, "--variable", "wwnd")
    assert table.stdout.splitlines()[-1].split()[1:6:2] == ["20", "16", "10"]


@pytest.mark.parametrize("plane", [[], ["--nx", 1, "--ny", 200]][: 1 + FULL_SIZE])
def test_the_thermal_of_bryan_and_fritsch_meets_its_values(squall, plane):
    found = checks(squall.report("storm", "--case", "thermal", *plane))
    for name, value in (("w_min", -8.58), ("w_max", 14.54)):
        assert found[name]["passed"] and found[name]["value"] == pytest.approx(value, abs=0.1)


def test_the_current_of_straka_meets_its_values(squall):
    """On cells of 200 m the front is within 5%, and the coldest air overshoots."""
    grid = [] if FULL_SIZE else ["--nx", 256, "--nz", 32]
    report = squall.report("storm", "--case", "density-current", *grid)
    assert report["metrics"]["front_metres"] == pytest.approx(15537, abs=250 if FULL_SIZE else 780)
    assert report["metrics"]["theta_min"] == pytest.approx(-9.77, abs=0.3 if FULL_SIZE else 2)
    assert ("front_metres" in checks(report)) == FULL_SIZE


def test_the_squall_line_rains_as_in_wrf(squall):
    grid = [] if FULL_SIZE else ["--nx", 300, "--nz", 80]
    report = squall.report("storm", "--case", "squall-line", *grid)
    assert report["metrics"]["rain_mean_mm"] == pytest.approx(1.21, rel=0.2)


@pytest.mark.skipif(not FULL_SIZE, reason="it takes minutes on a CPU")
def test_the_supercells_deck_gives_its_digest(squall):
    assert checks(squall.report("storm", ROOT / "inputs/supercell.toml"))["digest"]["passed"]
