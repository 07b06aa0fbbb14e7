"""Checkpoints and output under restarts, signals, kills and damage."""

import json
import os
import random
import resource
import shutil
import signal
import time
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from conftest import MPIEXEC, ROOT, WRITE_MODES, running

GRID = ["--case", "collision", "--nx", 61, "--nz", 37]


def records(path):
    """The whole records of an output file, by time."""
    with netCDF4.Dataset(path) as data:
        data.set_auto_mask(False)
        names = ("dens", "uwnd", "wwnd", "theta")
        whole = [(n, t) for n, t in enumerate(data["t"][:]) if not np.isnan(t)]
        return {t: b"".join(data[name][n].tobytes() for name in names) for n, t in whole}


@pytest.mark.parametrize("stop", [["--steps", 7], ["--steps", 12], ["--time", 10.1]])
@pytest.mark.parametrize("precision", ["double", "single"])
def test_a_restart_on_other_ranks_ends_as_if_uninterrupted(squall, stop, precision):
    flags = [*GRID, "--precision", precision, "--output-every", 4]
    whole = squall.report("weather", *flags, "--time", 30, "--output", "whole.nc")
    flags += ["--output", "parts.nc", "--checkpoint", "c.nc"]
    squall.run("weather", *flags, *stop, ranks=2)
    rest = squall.report("weather", *flags, "--time", 30, "--restart", "c.nc", ranks=3)
    assert rest["digest"] == whole["digest"] and rest["metrics"]["first_step"] > 0
    assert rest["metrics"]["d_te"] == whole["metrics"]["d_te"]
    assert records("whole.nc").items() <= records("parts.nc").items()


@pytest.mark.parametrize("how", ["SIGTERM", "SIGUSR1", "wall time"])
@pytest.mark.parametrize("mode", WRITE_MODES)
def test_a_request_to_stop_leaves_a_checkpoint(squall, how, mode):
    flags = [*GRID, "--steps", 10**9, "--checkpoint", "c.nc", "--output", "o.nc"]
    flags += ["--write-mode", mode, "--output-every", 20, "--checkpoint-every", 30]
    flags += ["--report", "r.json", "--wall-time", 1 if how == "wall time" else 100]
    # Launchers differ in the signals that they pass on, so this one goes straight to one rank.
    noting = ["sh", "-c", 'echo $$ >>ranks; exec "$@"', "sh", *squall.command("weather", *flags)]
    with running([MPIEXEC, "-n", "2", *noting], until="o.nc") as process:
        if how != "wall time":
            os.kill(int(Path("ranks").read_text().split()[-1]), signal.Signals[how])
        assert process.wait(60) == 0
    metrics = json.loads(Path("r.json").read_text())["metrics"]
    assert not metrics["finished"]
    end = ["--steps", metrics["steps"] + 3]
    resumed = squall.report("weather", *GRID, *end, "--restart", "c.nc")
    assert resumed["digest"] == squall.report("weather", *GRID, *end)["digest"]


def test_twenty_kills_leave_a_checkpoint_and_no_partial_record(squall):
    chance = random.Random(1)
    flags = ["--nx", 200, "--output-every", 1]
    busy = [*flags, "--output", "o.nc", "--checkpoint", "c.nc", "--checkpoint-every", 1]
    for mode in WRITE_MODES * 10:
        for name in ("o.nc", "c.nc"):
            Path(name).unlink(missing_ok=True)
        endless = squall.command("weather", *busy, "--steps", 10**6, "--write-mode", mode)
        with running(endless, until="c.nc"):
            time.sleep(chance.uniform(0, 0.1))
        survivors = records("o.nc")
        end = ["--steps", int(netCDF4.Dataset("c.nc").step) + 9]
        squall.run("weather", *flags, *end, "--output", "clean.nc")
        assert survivors.items() <= records("clean.nc").items()
        squall.run("weather", *busy, *end, "--restart", "c.nc")
        assert records("o.nc") == records("clean.nc")


def test_a_damaged_or_foreign_checkpoint_is_refused_and_harms_nothing(squall):
    squall.run("weather", *GRID, "--steps", 4, "--checkpoint", "c.nc", "--output", "o.nc")
    good, output = Path("c.nc").read_bytes(), Path("o.nc").read_bytes()
    flags = ["--steps", 9, "--restart", "bad.nc", "--output", "o.nc"]
    for content, cause in [
        (good[:-100], "truncated"),
        (good[:20], "bad.nc"),
        (b"", "bad.nc: it is empty"),
        (good[:-5000] + bytes([good[-5000] ^ 1]) + good[-4999:], "data does not match"),
        (good.replace(b"cfl=1.5", b"cfl=1.4"), "header does not match"),
        (output, "not a checkpoint"),
    ]:
        Path("bad.nc").write_bytes(content)
        assert cause in squall.refusal("weather", *GRID, *flags)
    Path("bad.nc").write_bytes(good)
    assert "nx=61" in squall.refusal("weather", *GRID, "--nx", 62, *flags, ranks=2)
    assert "past the end" in squall.refusal("weather", *GRID, *flags, "--steps", 2)
    assert Path("o.nc").read_bytes() == output


def test_a_checkpoint_of_a_later_format_is_refused(squall):
    squall.run("weather", *GRID, "--steps", 1, "--checkpoint", "c.nc")
    with netCDF4.Dataset("c.nc", "a") as checkpoint:
        checkpoint.squall_checkpoint_format = 2.0
    assert "has format 2" in squall.refusal("weather", *GRID, "--restart", "c.nc")


def test_a_state_that_has_blown_up_is_stored_nowhere(squall):
    flags = ["--nx", 50, "--cfl", 1.5, "--updraft", 100, "--checkpoint", "c.nc", "--output", "o.nc"]
    squall.run("weather", *flags, "--steps", 0)
    before = Path("c.nc").read_bytes(), records("o.nc")
    squall.run("weather", *flags, "--steps", 1000, "--restart", "c.nc", code=2)
    assert (Path("c.nc").read_bytes(), records("o.nc")) == before


def test_a_write_that_fails_keeps_the_earlier_checkpoint(squall):
    flags = ["--nx", 1600, "--checkpoint", "c.nc"]
    squall.run("weather", *flags, "--steps", 1)
    before = Path("c.nc").read_bytes()

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) * 9 // 10,) * 2)

    assert "c.nc" in squall.refusal("weather", *flags, "--steps", 2, preexec_fn=limit)
    assert Path("c.nc").read_bytes() == before and not Path("c.nc.partial").exists()
    assert "o.nc" in squall.refusal(
        "weather", "--nx", 1600, "--steps", 1, "--output", "o.nc", preexec_fn=limit
    )
    assert not Path("o.nc").exists()


def test_files_of_format_1_still_open(squall):
    shutil.copy(ROOT / "tests/stored/output-1.nc", "o.nc")
    flags = ["--nx", 12, "--steps", 6]
    stored = ["--restart", ROOT / "tests/stored/checkpoint-1.nc", "--output", "o.nc"]
    resumed = squall.report("weather", *flags, *stored)
    assert resumed["digest"] == squall.report("weather", *flags)["digest"]
    assert len(records("o.nc")) == 3


def test_a_bubble_that_release_0_1_cut_at_the_edge_stays_cut(squall):
    flags = ["--nx", 12, "--bubble", "3,0,2000,2000,2000", "--bubble-keeps", "pressure"]
    shutil.copy(ROOT / "tests/stored/checkpoint-1-edge.nc", "c.nc")
    for steps in (4, 6):
        files = ["--restart", "c.nc", "--checkpoint", "c.nc"]
        report = squall.report("weather", *flags, "--steps", steps, *files)
    assert report["digest"] == "b9d71d3ad86fd622" and abs(report["metrics"]["d_mass"]) < 1e-13


def test_a_stored_run_with_a_sounding_restarts_appends_and_is_drawn(squall):
    shutil.copy(ROOT / "tests/stored/output-1-sounding.nc", "o.nc")
    stored = ["--restart", ROOT / "tests/stored/checkpoint-1-sounding.nc", "--steps", 9]
    squall.run("weather", *stored, "--output", "o.nc", "--digest", "4edbba15e7225693")
    assert len(records("o.nc")) == 3
    squall.run("weather", "--initial", ROOT / "tests/stored/output-1-sounding.nc", "--steps", 1)
    squall.run("plot", "o.nc", "--minus", ROOT / "tests/stored/output-1-sounding.nc")


def test_a_stored_report_compares_with_a_new_one(squall):
    flags = ["--nx", 12, "--wind", 60, "--steps", 9, "--cfl", 1.5]
    squall.report("weather", *flags, "--digest", "881fd575699a5b46")
    squall.run("report", "compare", ROOT / "tests/stored/weather-1.json", "report.json")


@pytest.mark.parametrize("flags", [[], ["--nx", 12, "--wind", 60]])
def test_a_stored_run_keeps_a_step_that_is_no_longer_the_default(squall, flags):
    assert squall.describe("weather", "--nx", 12, "--wind", 60)["settings"]["cfl"] < 1.5
    stored = ["--restart", ROOT / "tests/stored/checkpoint-1-windy.nc", "--steps", 9]
    squall.run("weather", *flags, *stored, "--digest", "881fd575699a5b46")
