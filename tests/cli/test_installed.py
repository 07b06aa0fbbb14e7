"""Projects outside the tree, built against an installation of this build."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from conftest import BIN, MPIEXEC, ROOT, Squall, checks, command_of

CMAKE = os.environ.get("SQUALL_CMAKE", "cmake")


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """Installs Squall, and gives a function that builds a project with it and with its tools."""
    prefix = tmp_path_factory.mktemp("prefix")
    subprocess.run([CMAKE, "--install", BIN.parent, "--prefix", prefix], check=True)
    # A plain find_package finds the rest, but a GPU's compiler is always the project's own choice.
    cache = (BIN.parent / "CMakeCache.txt").read_text()
    options = [f"-D{entry}" for entry in re.findall(r"^CMAKE_CXX_COMPILER:\w+=.+", cache, re.M)]

    def build_project(source, *more):
        folder = tmp_path_factory.mktemp("build")
        configure = [CMAKE, "-S", source, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}", *options]
        subprocess.run([*configure, *more], check=True)
        subprocess.run([CMAKE, "--build", folder], check=True)
        return Squall(folder)

    build_project.prefix = prefix
    return build_project


def project_of_the_manual(folder, name, page="extending.md"):
    page = (ROOT / "docs" / page).read_text()
    files = dict(re.findall(r"^```(?:c\+\+|cmake)\n(?://|#) (\S+)\n(.*?)^```", page, re.M | re.S))
    code = files[f"{name}.cpp"]
    assert code.count("\n") < 100 and "MPI" not in code
    (folder / f"{name}.cpp").write_text(code)
    (folder / "CMakeLists.txt").write_text(files["CMakeLists.txt"].replace("heat", name))
    return folder


@pytest.fixture(scope="module")
def heat_source(tmp_path_factory):
    return project_of_the_manual(tmp_path_factory.mktemp("heat"), "heat")


@pytest.fixture(scope="module")
def water(build, tmp_path_factory):
    return build(project_of_the_manual(tmp_path_factory.mktemp("water"), "water"))


@pytest.fixture(scope="module")
def heat(build, heat_source):
    return build(heat_source)


def test_a_users_flags_change_no_bit_and_the_report_tells_them_from_squalls(
    squall, build, heat, heat_source, tmp_path
):
    source = shutil.copytree(heat_source, tmp_path / "source")
    git = ["git", "-C", source, "-c", "user.name=a", "-c", "user.email=a@example.org"]
    for command in (["init"], ["add", "."], ["commit", "-m", "heat"]):
        subprocess.run([*git, *command], check=True)
    commit = subprocess.check_output([*git, "rev-parse", "--short=12", "HEAD"], text=True).strip()
    flags = "-march=native -ffast-math"
    fast = build(source, "-DCMAKE_BUILD_TYPE=Release", f"-DCMAKE_CXX_FLAGS={flags}")
    plain, report = (each.report("heat", "--n", 13) for each in (heat, fast))
    assert report["digest"] == plain["digest"]

    machine, own = report["machine"], squall.report("squaresum", "--n", 9)["machine"]
    assert machine["flags"].startswith(f"{flags} -O3 -DNDEBUG") and "-Wall" not in machine["flags"]
    assert "-ffp-contract=off" in machine["flags"] and "-march" not in plain["machine"]["flags"]
    assert (machine["commit"], machine["source"]) == (commit, "untagged")
    assert plain["machine"]["commit"] == "unknown"
    assert machine["library"] == own["library"] == {key: own[key] for key in own["library"]}
    assert f"{commit}) with Squall {own['version']}" in fast.run("heat", "--version").stdout


def test_the_manuals_heat_has_one_digest_on_any_ranks_and_after_a_restart(squall, heat):
    flags = ["--n", 13, "--output-every", 0.004]
    whole = heat.report("heat", *flags, "--output", "whole.nc")
    assert whole["metrics"]["steps"] == 14 and checks(whole)["rms_error"]["passed"]
    for ranks in (2, 3, 8):
        assert heat.report("heat", "--n", 13, ranks=ranks)["digest"] == whole["digest"]

    files = ["--output", "parts.nc", "--checkpoint", "c.nc"]
    assert not heat.report("heat", *flags, *files, "--wall-time", 1e-9, ranks=3)["metrics"][
        "finished"
    ]
    rest = heat.report("heat", "--restart", "c.nc", *files, ranks=2)
    assert rest["digest"] == whole["digest"] and rest["metrics"]["first_step"] > 0
    assert Path("parts.nc").read_bytes() == Path("whole.nc").read_bytes()
    assert heat.report("heat", "--branch", "c.nc")["digest"] == whole["digest"]
    assert "it has n=13" in heat.harmless_refusal("heat", "--restart", "c.nc", "--n", 14, ranks=2)
    assert "not a checkpoint of squall-weather" in squall.refusal("weather", "--restart", "c.nc")

    data = netCDF4.Dataset("whole.nc")
    sine = np.sin(2 * np.pi * data["x"][:])
    exact = np.einsum("k,j,i", sine, sine, sine) * np.exp(-12 * np.pi**2 * 0.01)
    assert np.abs(data["u"][-1] - exact).max() < 0.03 * exact.max()
    assert data["u_max"][:].tolist() == data["u"][:].max(axis=(1, 2, 3)).tolist()


def amplitude_of_heat(n):
    dt, rate = 1 / (8 * n * n), 12 * (n * np.sin(np.pi / n)) ** 2
    steps, rest = divmod(0.01, dt)
    return (1 - rate * dt) ** steps * (1 - rate * rest)


def test_the_tools_work_on_the_manuals_heat(squall, heat, draw):
    program = heat.folder / "squall-heat"
    assert heat.describe("heat", "--n", 10)["memory"]["bytes_a_rank"] == 16000
    squall.run(
        "job", "--site", "slurm", "--weak", "1,8", "--", program, "--n", 8, "--output", "u.nc"
    )
    for ranks in (1, 8):
        heat.run("heat", *command_of(f"squall-weak-{ranks}.sh")[1:], ranks=ranks)
    one, eight = (json.loads(Path(f"squall-weak-{n}.json").read_text()) for n in (1, 8))
    assert eight["problem"]["n"] == 16 and eight["metrics"]["steps"] == one["metrics"]["steps"]
    assert squall.run("plot", "--scaling", "squall-weak-1.json", "squall-weak-8.json").stderr == ""

    heat.report("heat", "--n", 8, ranks=2)
    compared = squall.run("report", "compare", "squall-weak-1.json", "report.json").stdout
    assert "cell steps/s" in compared
    command = f"{MPIEXEC} -n {{}} {program} --n 16"
    table = squall.run("study", "scaling", command, "--ranks", 1, 2, "--weak").stdout
    assert re.findall(r"^\| +(\d+) \| +(\d+) \|", table, re.M) == [("1", "16"), ("2", "20")]

    table = squall.run("study", "convergence", program, "--grids", 8, 16, 32).stdout
    # Averaging pairs of cells of size h scales the wave by cos(πh) along each axis.
    change = abs(amplitude_of_heat(32) * np.cos(np.pi / 32) ** 3 - amplitude_of_heat(16)) / 8**0.5
    assert float(table.split("|")[-3]) == pytest.approx(change, rel=0.01) and "change_u" in table
    assert "too small for 65" in heat.refusal("heat", "--n", 4, "--describe=65")

    output = "u-squall-weak-8.nc"
    u = netCDF4.Dataset(output)["u"][-1]
    assert np.array_equal(draw(output).image.get_array(), u[:, 8])
    assert np.array_equal(draw(output, "--section", "z=0.2").image.get_array(), u[3])
    squall.run("plot", "--series", output)
    assert "only from" in squall.refusal("plot", output, "--section", "x=5")


def collapse_by_numpy(n, end):
    """The steps and the last state of the shallow-water example."""
    x = (np.arange(n) + 0.5) / n - 0.5
    q = np.zeros((3, n, n))
    q[0] = 10 + 5 * np.maximum(0, 1 - 25 * (x**2 + x[:, None] ** 2)) ** 2
    time, steps, dx = 0, 0, 1000 / n
    while time < end:
        speeds = abs(q[1:] / q[0]) + np.sqrt(9.81 * q[0])
        dt = min(0.9 * dx / speeds.sum(0).max(), end - time)
        change = 0
        for d, speed in enumerate(speeds, 1):
            f = q * q[d] / q[0]
            f[d] += 9.81 * q[0] ** 2 / 2
            jump = np.maximum(speed, np.roll(speed, 1, -d)) * (q - np.roll(q, 1, -d))
            face = (f + np.roll(f, 1, -d) - jump) / 2
            change += face - np.roll(face, -1, -d)
        q, time, steps = q + dt / dx * change, time + dt, steps + 1
    return steps, q


def test_the_manuals_shallow_water_has_one_digest_on_any_ranks_and_after_a_restart(squall, water):
    one = water.report("water", "--n", 21, "--output", "one.nc", "--repeats", 2)
    steps, state = collapse_by_numpy(21, 30)
    assert (one["metrics"]["steps"], one["metrics"]["time"]) == (steps, 30)
    found = [netCDF4.Dataset("one.nc")[name][-1] for name in ("h", "hu", "hv")]
    assert np.allclose(found, state, rtol=0, atol=1e-11) and checks(one)["repeats"]["passed"]

    Path("d.toml").write_text(f'n = 21\ndigest = "{one["digest"]}"')
    for ranks in (2, 3, 4):
        assert checks(water.report("water", "d.toml", "--mound", 5, ranks=ranks))["digest"][
            "passed"
        ]
    assert checks(water.report("water", "d.toml", "--mound", 4))["digest"]["skipped"]
    files = ["--output", "w.nc", "--checkpoint", "k.nc"]
    water.run("water", "d.toml", "--time", 13, "--series-every", 1, "--variables", "H", *files)
    again = water.report("water", "d.toml", "--restart", "k.nc", "--time", 30, *files, ranks=3)
    assert checks(again)["digest"]["passed"] and again["metrics"]["steps"] == steps
    assert "hu" not in netCDF4.Dataset("w.nc").variables
    times = netCDF4.Dataset("w.series.nc")["t"][:]
    assert len(times) == steps + 2 and 13 in times and (np.diff(times) > 0).all()
    assert "choose from h, hu, hv" in water.refusal("water", "--variables", "u", "--output", "x.nc")


def test_the_tools_work_on_the_manuals_shallow_water(squall, water):
    program = water.folder / "squall-water"
    squall.run("job", "--site", "slurm", "--weak", "1,4", "--", program, "--n", 16)
    for ranks in (1, 4):
        water.run("water", *command_of(f"squall-weak-{ranks}.sh")[1:], ranks=ranks)
    squall.run("plot", "--scaling", "squall-weak-1.json", "squall-weak-4.json")
    water.report("water", "--n", 16, "--output", "w.nc", "--series-every", 5)
    assert (
        "Both have" in squall.run("report", "compare", "squall-weak-1.json", "report.json").stdout
    )
    squall.run("plot", "--series", "w.series.nc")
    squall.run("plot", "w.nc", "--arrows-of", "hu,hv")
    assert "--arrows-of" in squall.refusal("plot", "w.nc", "--arrows")
    table = squall.run("study", "convergence", f"{program} --time 5", "--grids", 64, 128, 256)
    assert 0.7 < float(table.stdout.split("|")[-2]) < 1.2


def test_a_mini_app_with_an_exchange_of_its_own(squall, build):
    heat = build(ROOT / "tests/rod")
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


def test_without_a_python_library_the_tests_that_need_it_fail(squall):
    Path("xarray.py").write_text("raise ImportError")
    cache = (BIN.parent / "CMakeCache.txt").read_text()
    entry = r"^(?!FETCH|CMAKE_MAKE|SQUALL_TEST_PYTHON)\w+:(?!INTERNAL|STATIC)\w+=.+"
    same = re.findall(entry, cache, re.M)
    configure = [CMAKE, "-S", ROOT, "-B", "b", "-DSQUALL_TESTS=ON", *(f"-D{each}" for each in same)]
    subprocess.run(configure, check=True, env={**os.environ, "PYTHONPATH": os.getcwd()})
    # With a Python, the tests below would start this one again, without end.
    assert "SQUALL_TEST_PYTHON-NOTFOUND" in Path("b/CMakeCache.txt").read_text()
    ctest = [Path(CMAKE).with_name("ctest"), "--test-dir", "b", "-R", "^cli", "--output-on-failure"]
    done = subprocess.run(ctest, capture_output=True, text=True)
    assert done.returncode != 0 and "\n0% tests passed" in done.stdout
    assert done.stdout.count("Not run: it needs") == len(list(ROOT.glob("tests/cli/test_*.py")))


def test_acceptance_runs_the_manuals_shallow_water(squall, water):
    command = f"{water.folder / 'squall-water'} --n 32"
    report = squall.report("accept", "--workload", command, "--allow-shared", ranks=2)
    (name,) = (key for key in report["ranks"][0] if key.startswith("water_"))
    assert all(rank[name] > 0 for rank in report["ranks"]) and command in report["problem"].values()


def test_the_courses_first_program_gives_pi(build, tmp_path):
    built = build(project_of_the_manual(tmp_path, "pi", "course/start.md"))
    assert subprocess.check_output([built.folder / "pi"], text=True).endswith(" 3.141592653590\n")


def test_the_sources_that_lessons_name_are_installed(build):
    pages = [page for page in (ROOT / "docs/course").glob("*.md") if page.stem != "instructors"]
    pattern = r"`((?:common|miniapps)/[^`]*|course/\w+\.cpp)`"
    named = {name for page in pages for name in re.findall(pattern, page.read_text())}
    sources = build.prefix / "share/squall/sources"
    assert len(named) >= 8 and {name for name in named if not (sources / name).exists()} == set()
