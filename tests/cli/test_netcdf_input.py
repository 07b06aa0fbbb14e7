"""The values that squall-squaresum takes from a NetCDF file are those that its attributes mean."""

import json
import math
import os
import random
import subprocess
import sys
from pathlib import Path

import netCDF4
import numpy as np
import pytest

FORMATS = ["NETCDF3_64BIT_DATA"]
if os.environ.get("SQUALL_NETCDF4", "TRUE") == "TRUE":
    FORMATS.append("NETCDF4")
needs_netcdf4 = pytest.mark.skipif(len(FORMATS) == 1, reason="this build lacks netCDF-C")
READ = ["squaresum", "--input", "v.nc", "--repeats", 1, "--variable"]


def write(form, kind, values, **attributes):
    values = np.array(values, kind)
    with netCDF4.Dataset("v.nc", "w", format=form) as file:
        names = [file.createDimension(f"d{n}", size).name for n, size in enumerate(values.shape)]
        fill = attributes.pop("_FillValue", None)
        v = file.createVariable("v", kind, names, fill_value=fill, zlib=form == "NETCDF4")
        for name, value in attributes.items():
            v.setncatts({name: value})
        v.set_auto_maskandscale(False)
        v[...] = values


def summed(squall, *flags, **options):
    metrics = squall.report(*READ, *flags, **options)["metrics"]
    return float(metrics["result"]), metrics["missing"]


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(
    ("kind", "values", "attributes", "expected"),
    [
        ("i2", [-1000, 0, 500, 2000], {"scale_factor": 0.01, "add_offset": 280.0}, (322525, 0)),
        ("f8", [1, -9999, 2, 3], {"_FillValue": -9999.0}, (14, 1)),
        ("f8", [1, math.nan], {"_FillValue": math.nan}, (1, 1)),
        ("f4", [2, 1e20, -1], {"missing_value": [1e20, -1.0]}, (4, 2)),
        ("f4", [2, netCDF4.default_fillvals["f4"]], {}, (4, 1)),
        ("i1", [-127], {}, (127**2, 0)),
        ("i2", [-32767, 1], {"_FillValue": 1}, (32767**2, 1)),
        ("i1", [-56, -1], {"_Unsigned": "True", "_FillValue": -1}, (40000, 1)),
        ("u1", [254], {"_Unsigned": "false"}, (4, 0)),
        ("i2", [1, 300], {"scale_factor": 10.0, "valid_range": [0.0, 400.0]}, (100, 1)),
        ("i2", [3], {"scale_factor": "2"}, (36, 0)),
        ("f8", 3, {"add_offset": 1.0}, (16, 0)),
    ],
)
def test_each_convention(squall, form, kind, values, attributes, expected):
    write(form, kind, values, **attributes)
    assert summed(squall, "v") == expected


@pytest.mark.parametrize("seed", range(10))
def test_any_mixture_agrees_with_the_netcdf4_package(squall, seed):
    chance = random.Random(seed)
    kind = np.dtype(["i2", "u2", "i4", "f4", "i8"][seed % 5])
    real = chance.choice([np.float32, np.float64]) if kind.itemsize == 2 else np.float64
    choices = {
        "scale_factor": real(0.37),
        "add_offset": real(-3.1),
        "_FillValue": kind.type(7),
        "missing_value": np.array([9, 11], kind),
        "valid_min": kind.type(3),
        "valid_max": kind.type(28),
    }
    attributes = {name: value for name, value in choices.items() if chance.random() < 0.6}
    values = np.random.default_rng(seed).integers(0, 32, (5, 7, 3))
    write(FORMATS[seed % len(FORMATS)], kind, values, **attributes)
    with netCDF4.Dataset("v.nc") as file:
        meant = file["v"][:].astype(float)
    expected = (pytest.approx((meant**2).sum(), 1e-7), np.ma.count_masked(meant))
    assert summed(squall, "v", ranks=1 + seed % 3) == expected
    assert summed(squall, "v", "--raw") == ((values**2).sum(), 0)


@pytest.mark.parametrize("form", FORMATS)
def test_what_cannot_be_understood_is_refused(squall, form):
    write(form, "i2", range(3000), scale_factor=[1.0, 2.0])
    assert "scale_factor has 2 values" in squall.refusal(*READ, "v", ranks=2)
    assert 'no variable "w"; it has: v' in squall.refusal(*READ, "w", ranks=2)
    Path("v.nc").write_bytes(Path("v.nc").read_bytes()[:-20])
    assert "truncated" in squall.refusal(*READ, "v", "--raw", ranks=2)
    write(form, "S1", ["a"])
    assert "does not hold numbers" in squall.refusal(*READ, "v")


@needs_netcdf4
def test_a_variable_may_be_in_a_group(squall):
    with netCDF4.Dataset("v.nc", "w") as file:
        file.createDimension("i", None)
        file.createVariable("a/b/v", "f8", ["i"])[1:3] = [3, 4]
    assert summed(squall, "a/b/v", ranks=2) == (25, 1)
    assert "it has: a/b/v" in squall.refusal(*READ, "v")


@needs_netcdf4
@pytest.mark.parametrize("ranks", [1, 2])
def test_memory_does_not_grow_with_the_number_of_chunks(squall, ranks):
    def peak_kilobytes(records):
        with netCDF4.Dataset("v.nc", "w") as file:
            file.createDimension("t", None)
            file.createDimension("c", 3)
            v = file.createVariable("v", "f8", ("t", "c"))
            for first in range(0, records, 2000):
                v[first : first + 2000] = 1
        command = squall.command(*READ, "v", "--report", "r.json", ranks=ranks)
        measure = "import resource as r, subprocess as s, sys; s.check_output(sys.argv[1:]);"
        measure += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
        peak = int(subprocess.check_output([sys.executable, "-c", measure, *command]))
        assert float(json.loads(Path("r.json").read_text())["metrics"]["result"]) == 3 * records
        return peak

    assert peak_kilobytes(60_000) - peak_kilobytes(2000) < 50_000
