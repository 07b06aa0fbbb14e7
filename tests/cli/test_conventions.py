"""Squall's NetCDF files pass the IOOS checker of the CF conventions."""

import os
import subprocess

import netCDF4
import pytest

CHECKER = os.environ.get("SQUALL_CF_CHECKER")
RUNS = {
    "plain.nc": ["weather", "--nx", 24, "--steps", 2],
    "dated.nc": ["weather", "--nx", 24, "--steps", 2, "--start-date", "2020-06-01"],
    "storm.nc": ["storm", "--nx", 16, "--ny", 16, "--steps", 1, "--variables", "all"],
    "sum.nc": ["squaresum", "--n", 10, "--repeats", 1],
    "hpcg.nc": ["hpcg", "--nx", 16],
    "product.nc": ["spmv", "--generate", "stencil7:4", "--repeats", 1],
    "solution.nc": ["spmv", "--generate", "poisson7:4", "--solve", "cg", "--repeats", 1],
}


@pytest.mark.skipif(not CHECKER, reason="scripts/test.sh --all installs the checker")
def test_every_output_passes_the_strictest_check(squall):
    for name, run in RUNS.items():
        squall.run(*run, "--output", name)
    ice = [*RUNS["storm.nc"], "--microphysics", "ice", "--parcels", 9]
    squall.run(*ice, "--output", "ice.nc", "--parcel-output", "paths.nc")
    squall.run(*ice, "--start-date", "2020-06-01", "--output", "d.nc", "--parcel-output", "days.nc")
    files = [*RUNS, "ice.nc", "paths.nc", "days.nc"]
    subprocess.run([CHECKER, "--test", "cf:1.9", "--criteria", "strict", *files], check=True)


def test_the_axes_of_an_output_say_what_they_are(squall):
    squall.run(*RUNS["dated.nc"], "--output", "o.nc")
    data = netCDF4.Dataset("o.nc")
    assert data.Conventions.startswith("CF-") and data["z"].positive == "up"
    assert [data[name].axis for name in data["wwnd"].dimensions] == ["T", "Z", "X"]
    assert data["wwnd"].standard_name == "upward_air_velocity"
