"""No run, study or series destroys the work of another, or leaves a stale report that passes."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from conftest import BIN, MPIEXEC, snapshot
from inputs import DECK, write_text

on_one_rank_and_several = pytest.mark.parametrize("ranks", [1, 2])


def times(path):
    return list(netCDF4.Dataset(path)["t"][:])


@on_one_rank_and_several
def test_a_checkpoint_that_a_run_does_not_continue_is_kept(squall, ranks):
    squall.run("weather", write_text("mine.toml", DECK))
    longer = Path("state.nc").read_bytes()
    short = ["mine.toml", "--time", 9, "--checkpoint-every", 3]
    assert "state.nc.earlier" in squall.run("weather", *short, ranks=ranks).stdout
    squall.run("weather", "mine.toml", "--restart", "state.nc", ranks=ranks)
    assert [path.read_bytes() for path in Path().glob("state.nc.*")] == [longer]

    shutil.copy("state.nc.earlier", "other.nc")
    squall.run("weather", "mine.toml", "--restart", "other.nc", ranks=ranks)
    assert Path("state.nc.earlier").read_bytes() == longer and Path("state.nc.earlier-2").exists()


@pytest.mark.parametrize(
    "study",
    [
        ["convergence", "{weather} mine.toml --time 20", "--grids", 12, 24],
        ["convergence", "{mpiexec} -n 2 {weather} mine.toml --time 20", "--grids", 12, 24],
        ["scaling", "{mpiexec} -n {{}} {weather} mine.toml --report r.json", "--ranks", 1, 2],
    ],
)
def test_a_study_touches_none_of_the_users_files(squall, study):
    squall.run("weather", write_text("mine.toml", DECK), "--report", "r.json")
    before = snapshot()
    command = study[1].format(weather=f"'{BIN}/squall-weather'", mpiexec=MPIEXEC)
    squall.run("study", study[0], command, *study[2:])
    assert snapshot() == before


@on_one_rank_and_several
def test_a_restart_onto_an_output_that_has_passed_its_end_is_refused(squall, ranks):
    flags = ["weather", "--nx", 24, "--output", "o.nc"]
    squall.run(*flags, "--time", 300, "--checkpoint", "c.nc")
    squall.run(*flags, "--time", 600, "--restart", "c.nc")
    message = squall.harmless_refusal(*flags, "--time", 450, "--restart", "c.nc", ranks=ranks)
    assert "it has reached 600 s, past this run's end at 450 s" in message


@on_one_rank_and_several
def test_a_restart_writes_the_last_record_that_a_full_disk_has_lost(squall, ranks):
    if not (library := os.environ.get("SQUALL_FAILING_WRITES")):
        pytest.skip("CTest names the library that fails writes")
    files = ["--output", "o.nc", "--checkpoint", "c.nc"]

    def attempt(number):
        for path in Path().iterdir():
            path.unlink()
        fault = [f"LD_PRELOAD={library}", "SQUALL_FAIL_HOW=full", f"SQUALL_FAIL_AT={number}"]
        command = ["env", *fault, *squall.command("weather", "--nx", 24, "--time", 100, *files)]
        return subprocess.run(command, capture_output=True, text=True)

    writes = int(re.search(r"\[writes: (\d+)\]", attempt(0).stderr)[1])
    assert attempt(writes - 8).returncode == 1 and 100 not in times("o.nc")
    report = squall.report("weather", "--restart", "c.nc", *files, ranks=ranks)
    assert report["metrics"]["time"] == 100 and times("o.nc") == [0, 100]


@on_one_rank_and_several
def test_a_wall_time_loses_no_work(squall, ranks):
    flags = ["weather", "--nx", 24, "--wall-time", 0.01, "--time", 1e6]
    assert "the work would be lost" in squall.harmless_refusal(*flags, ranks=ranks)
    metrics = squall.report(*flags, "--output", "o.nc", ranks=ranks)["metrics"]
    assert times("o.nc") == [0, metrics["time"]] and 0 < metrics["time"] < 1e6
    assert np.max(netCDF4.Dataset("o.nc")["wwnd"][-1]) == metrics["w_max"]


@on_one_rank_and_several
def test_a_rerun_that_fails_leaves_no_report_that_passes(squall, ranks):
    banner = "%%MatrixMarket matrix coordinate real general\n2 2 4\n"
    solve = ["spmv", "--solve", "cg", "--repeats", 1, "--matrix", "a.mtx", "--report", "r.json"]
    write_text("a.mtx", banner + "1 1 4\n1 2 -3\n2 1 -3\n2 2 4\n")
    squall.run(*solve)
    passed = Path("r.json").read_text()
    write_text("a.mtx", banner + "1 1 1\n1 2 -3\n2 1 -3\n2 2 1\n")
    assert "not positive definite" in squall.refusal(*solve, ranks=ranks)
    assert not Path("r.json").exists() and Path("r.json.earlier").read_text() == passed
    assert json.loads(passed)["verdict"] == "pass"


def test_a_refused_rerun_and_a_passing_one_leave_no_litter(squall):
    for _ in range(2):
        squall.report("squaresum", "--n", 10, "--repeats", 1)
    squall.harmless_refusal("squaresum", "--n", "ten", "--report", "report.json")
    assert os.listdir() == ["report.json"]
