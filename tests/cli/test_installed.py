"""Projects outside the tree, built against an installation of this build."""

import json
import os
import re
import subprocess
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from conftest import BIN, ROOT, Squall, checks

CMAKE = os.environ.get("SQUALL_CMAKE", "cmake")


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """Installs Squall, and gives a function that builds a project with it and with its tools."""
    prefix = tmp_path_factory.mktemp("prefix")
    subprocess.run([CMAKE, "--install", BIN.parent, "--prefix", prefix], check=True)
    tools = "CMAKE_TOOLCHAIN_FILE|CMAKE_CXX_COMPILER|CMAKE_CXX_FLAGS|MPI_CXX_COMPILER|PnetCDF_\\w+"
    cache = (BIN.parent / "CMakeCache.txt").read_text()
    options = [f"-D{entry}" for entry in re.findall(rf"^(?:{tools}):\w+=.+", cache, re.M)]

    def build_project(source):
        folder = tmp_path_factory.mktemp("build")
        configure = [CMAKE, "-S", source, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}", *options]
        subprocess.run(configure, check=True)
        subprocess.run([CMAKE, "--build", folder], check=True)
        return Squall(folder)

    return build_project


def test_the_mini_app_of_the_manual(squall, build):
    page = (ROOT / "docs/extending.md").read_text()
    files = re.findall(r"^```(?:c\+\+|cmake)\n(?://|#) (\S+)\n(.*?)^```", page, re.M | re.S)
    assert len(files) == 4
    for name, content in files:
        Path(name).write_text(content)
    heat = build(Path.cwd())

    flags = ["--n", 50, "--steps", 200]
    one = heat.report("heat", *flags, "--kernels", "reference")
    three = heat.report("heat", *flags, "--output", "u.nc", ranks=3)
    assert one["digest"] == three["digest"] and checks(three)["rms_error"]["passed"]
    assert three["problem"]["kernels"] == "tuned" and three["metrics"]["share_of_bandwidth"] > 0
    u = np.sin(np.pi * np.arange(1, 51) / 51)
    for _ in range(200):
        u = np.convolve(u, [0.25, 0.5, 0.25], "same")
    assert np.abs(netCDF4.Dataset("u.nc")["u"][:] - u).max() < 1e-13
    assert '--steps "0"' in heat.refusal("heat", "--steps", 0, ranks=2)


def test_a_program_of_release_0_1(squall, build):
    old = build(ROOT / "tests/installed")
    Path("state").write_text("2")
    done = old.run("old", "--restart", "state", "--checkpoint", "state", "--report", "r", ranks=2)
    assert "2 ranks" in done.stdout
    assert all(check["passed"] for check in json.loads(Path("r").read_text())["checks"])
    assert "same file" in old.refusal("old", "--restart", "state", "--report", "state")


@pytest.mark.skipif(os.environ.get("SQUALL_NETCDF4") == "FALSE", reason="it needs netCDF-C")
def test_a_program_with_every_name_of_yakl(squall, build):
    port = build(ROOT / "tests/yakl")
    assert "timer" not in port.run("plain").stdout
    Path("new.nc").unlink()
    printed = port.run("watched", ranks=3).stdout
    assert len(re.findall(r"^  weigh +2 ", printed, re.M)) == 1
    assert re.search(r"^tuned c \(30 x 70\): .* times the default's speed", printed, re.M)

    rows = 10 * np.arange(6)[:, None] + np.arange(3)
    serial, parallel = netCDF4.Dataset("serial.nc"), netCDF4.Dataset("parallel.nc")
    assert (serial.data_model, parallel.data_model) == ("NETCDF4", "NETCDF3_64BIT_DATA")
    for file, count in (serial, 2), (parallel, 6):
        assert file["f"].dimensions == ("y", "x")
        assert file["c"][:].tolist() == file["f"][:].tolist() == rows[:count].tolist()
        assert (file.title, file.sizes.tolist()) == ('a "title"', [1, 2, 3])
        assert (file["c"].units, file["c"].getncattr("scale")) == ("K", 0.5)
    assert serial["history"][:].tolist() == rows[:4].reshape(2, 2, 3).tolist()
    assert serial["time"][:].tolist() == [0, 1.5] and serial.dimensions["unlim"].isunlimited()
    assert parallel["flags"].dtype == np.uint8 and parallel["flags"][:].tolist() == [1, 1, 1]
    assert parallel["count"][:] == 2**40
