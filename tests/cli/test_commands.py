"""The contract that all programs share: flags, decks, reports and exit codes."""

import gzip
import json
import math
import os
import re
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from conftest import ROOT, checks

SMALL = {
    "weather": ["--nx", 24, "--steps", 2],
    "squaresum": ["--n", 10],
    "spmv": ["--generate", "stencil7:4"],
}


@pytest.mark.parametrize("app", SMALL)
def test_every_mini_app_keeps_the_contract(squall, app):
    assert "--report" in squall.run(app, "--help").stdout
    assert re.match(rf"squall-{app} \d", squall.run(app, "--version").stdout)
    names = [line.split()[0] for line in squall.run(app, "--list-kernels").stdout.splitlines()]
    assert {"reference", "tuned"} <= set(names)
    assert squall.run(app, *SMALL[app], "--quiet", "--kokkos-num-threads=1").stdout == ""
    assert list(Path().iterdir()) == []

    report = squall.report(app, *SMALL[app], "--output", "out.nc", ranks=2)
    assert (report["schema"], report["app"], report["verdict"]) == (1, app, "pass")
    assert {"seconds", "bytes_per_second"} <= set(report["metrics"])
    assert all(check["passed"] for check in report["checks"])
    assert report["machine"]["ranks"] == 2 and report["timers"]
    assert netCDF4.Dataset("out.nc").data_model == "NETCDF3_64BIT_DATA"


@pytest.mark.parametrize(
    ("app", "flags", "cause"),
    [
        ("weather", ["--stpes", 3], "did you mean --steps?"),
        ("weather", ["--case", "termal"], "did you mean thermal?"),
        ("weather", ["--nx", -4], '--nx "-4"'),
        ("weather", ["--nx", 11, "--nz", 11], "too small for 2 ranks"),
        ("weather", ["--nx", 2000000, "--steps", 1], "too large for memory"),
        ("weather", ["--height", 50000], "top of this atmosphere"),
        ("weather", ["--output", "none/out.nc"], "none/out.nc"),
        ("weather", ["--report", "/dev/null"], "not a regular file"),
        ("weather", ["--output", "a", "--checkpoint", "a"], "same file"),
        ("weather", ["--kokkos-num-threads=many"], "many"),
        ("weather", ["--kokkos-threads=2"], "unknown flag --kokkos-threads"),
        ("weather", ["--bubble", "3,10,2,2,2"], "touches no cell. Lengths are in metres"),
        ("weather", ["--bubble", "3,90000,2000,2000,2000"], "touches no cell"),
        ("weather", ["--bubble", "3,10000,-3000,2000,2000"], "touches no cell"),
        ("weather", ["missing.toml"], "missing.toml"),
        ("squaresum", ["--data", "random", "--n", "1e12"], "too large for memory"),
        ("spmv", ["--generate", "rmat:39"], "too large for memory"),
        ("spmv", ["--generate", "cube:3"], "stencil7:N"),
        ("accept", ["--inject", "slow:2"], "the last rank is 1"),
    ],
)
def test_bad_input_gets_one_message(squall, app, flags, cause):
    assert cause in squall.refusal(app, *flags, ranks=2)


@pytest.mark.parametrize(
    "name", ["NUM_THREADS", "DEVICE_ID", "MAP_DEVICE_ID_BY", "DISABLE_WARNINGS", "TUNE_INTERNALS"]
)
def test_a_bad_variable_of_kokkos_is_named(squall, name):
    for value in ("abc", "", "-1"):
        environment = {**os.environ, f"KOKKOS_{name}": value}
        assert re.search(f"KOKKOS_{name}=?{value}", squall.refusal("weather", env=environment))


@pytest.mark.parametrize("value", ["thermal", "density-current # cold", "runs/1.nc\r", "true-ish"])
def test_a_word_without_quotes_is_told_so(squall, value):
    Path("deck.toml").write_text(f"nx = 24\ncase = {value}\n")
    message = squall.refusal("weather", "deck.toml", ranks=2)
    assert "deck.toml:2" in message and f'needs quotes: case = "{value.split()[0]}"' in message


def test_an_installed_deck_is_found_by_name_unless_the_user_has_one(squall):
    def case(name):
        return squall.report("weather", name, *SMALL["weather"])["problem"]["case"]

    Path("collision").mkdir()
    assert {case(name) for name in ("collision", "inputs/collision.toml")} == {"collision"}
    Path("collision.toml").write_text('case = "injection"')
    assert case("collision.toml") == "injection"
    assert "other/thermal.toml" in squall.refusal("weather", "other/thermal.toml")


@pytest.mark.parametrize("centre", [0, 19000, 20500])
def test_a_bubble_continues_across_the_periodic_edge(squall, centre):
    def theta(x, **options):
        bubble = ["--bubble", f"3,{x},2000,2000,2000"]
        squall.run("weather", "--nx", 40, "--steps", 0, *bubble, "--output", f"{x}.nc", **options)
        return netCDF4.Dataset(f"{x}.nc")["theta"][0]

    moved = np.roll(theta(10000), (centre - 10000) // 500, axis=1)
    assert abs(theta(centre, ranks=2) - moved).max() < 1e-12


def test_a_deck_reads_the_same_as_windows_saves_it(squall):
    Path("deck.toml").write_bytes(b'\xef\xbb\xbfCase = "Collision"\r\n\r\nNX = 24\r\nsteps = 2\r\n')
    flags = squall.report("weather", "--case", "collision", *SMALL["weather"])
    assert squall.report("weather", "deck.toml")["digest"] == flags["digest"]


def test_a_run_that_blows_up_stops_early_and_names_the_step(squall):
    flags = ["--nx", 50, "--cfl", 1.5, "--updraft", 100]
    done = squall.run("weather", *flags, "--steps", 10**6, "--report", "r.json", code=2, ranks=2)
    step = int(re.search(r"blew up at step (\d+)", done.stderr).group(1))
    report = json.loads(Path("r.json").read_text())
    assert report["verdict"] == "wrong" and report["metrics"]["steps"] < 1000
    assert report["metrics"]["d_te"] == "nan"
    before = squall.report("weather", *flags, "--steps", step - 1, code=2)
    assert checks(before)["finite"]["passed"]


def test_squaresum_sums_a_weather_field(squall):
    squall.run("weather", "--nx", 30, "--steps", 5, "--output", "w.nc")
    expected = math.fsum(netCDF4.Dataset("w.nc")["theta"][:].ravel() ** 2)
    report = squall.report("squaresum", "--input", "w.nc", "--variable", "theta", ranks=3)
    assert abs(float(report["metrics"]["result"]) - expected) <= math.ulp(expected)
    assert "it has: z, x" in squall.refusal("squaresum", "--input", "w.nc", "--variable", "rain")


def test_spmv_reads_gzip_and_writes_y(squall):
    packed = gzip.compress((ROOT / "inputs/laplacian.mtx").read_bytes())
    Path('a "b".gz').write_bytes(packed)
    report = squall.report("spmv", "--matrix", 'a "b".gz', "--output", "y.nc", ranks=3)
    assert list(netCDF4.Dataset("y.nc")["y"][:]) == [0.875, 0, 0, 1.5]
    assert report["problem"]["matrix"] == 'a "b".gz'
    assert squall.report("spmv", ROOT / "inputs/spmv-file.toml")["digest"] == report["digest"]
    Path("cut.gz").write_bytes(packed[:-9])
    assert "cut short" in squall.refusal("spmv", "--matrix", "cut.gz")


def test_spmv_writes_both_parts_of_a_complex_y(squall):
    Path("c.mtx").write_text("%%MatrixMarket matrix array complex general\n2 1\n1 2\n3 4\n")
    squall.run("spmv", "--matrix", "c.mtx", "--output", "y.nc", ranks=2)
    data = netCDF4.Dataset("y.nc")
    assert (list(data["y"][:]), list(data["y_imag"][:])) == ([1, 3], [2, 4])
