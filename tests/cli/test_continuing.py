"""A restart or a branch keeps what it is not told to change, and its records join the earlier."""

import random
import shutil
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from conftest import ROOT, notes
from inputs import KELVIN, TINY_STORM, WARM, write_fields, write_text

DATE = "seconds since 2021-03-04 06:00:00"
STARTS = {"weather": ["--nx", 24, "--nz", 12], "storm": ["tiny.toml"]}


@pytest.fixture(autouse=True)
def deck(squall):
    write_text("tiny.toml", TINY_STORM)


def times(path):
    return netCDF4.Dataset(path)["t"][:].tolist()


@pytest.mark.parametrize("how", ["--restart", "--branch"])
@pytest.mark.parametrize("app", STARTS)
def test_the_date_the_periods_the_kernels_and_the_end_are_kept(squall, app, how):
    plan = ["--time", 150, "--output-every", 60, "--checkpoint-every", 45, "--kernels", "reference"]
    plan += ["--start-date", "2021-03-04T06:00:00"]
    plan += ["--variables", "wwnd,rain", "--output-precision", "single"] * (app == "storm")
    whole = squall.report(app, *STARTS[app], *plan, "--output", "1.nc", "--checkpoint", "all.nc")
    squall.run(app, *STARTS[app], *plan, "--checkpoint", "k.nc", "--wall-time", 1e-9)
    for repeated in ([], STARTS[app][:2] if app == "weather" else ["--nx", 8]):
        Path("2.nc").unlink(missing_ok=True)
        rest = squall.report(
            app, *repeated, how, "k.nc", "--output", "2.nc", "--checkpoint", "c.nc"
        )
        assert (rest["digest"], rest["problem"]["kernels"]) == (whole["digest"], "reference")
        assert "checkpoint-every=45" in notes(rest, "assumed")
        with netCDF4.Dataset("1.nc") as first, netCDF4.Dataset("2.nc") as second:
            later = [time for time in times("1.nc") if time > times("2.nc")[0]]
            assert times("2.nc")[1:] == later and len(later) > 1
            assert second["t"].units == DATE
            assert {n: v.dtype for n, v in first.variables.items()} == {
                n: v.dtype for n, v in second.variables.items()
            }


def test_what_a_run_is_told_outranks_its_checkpoint(squall):
    first = ["--start-date", "2000-01-01", "--variables", "qr", "--kernels", "reference"]
    squall.run("storm", "tiny.toml", *first, "--output-every", 15, "--checkpoint", "k.nc")
    told = ["--start-date", "2021-03-04T06:00", "--variables", "qv", "--kernels", "tuned"]
    told += ["--output-every", 0, "--time", 200, "--output", "2.nc"]
    assert squall.report("storm", "--branch", "k.nc", *told)["problem"]["kernels"] == "tuned"
    data = netCDF4.Dataset("2.nc")
    assert data["t"].units == DATE and times("2.nc") == [200]
    assert "qv" in data.variables and "qr" not in data.variables


def test_a_date_that_only_the_output_has_passes_on_to_the_next_checkpoint(squall):
    run = ["weather", *STARTS["weather"], "--steps"]
    squall.run(*run, 2, "--output", "1.nc", "--start-date", "2021-03-04T06:00:00")
    squall.run(*run, 2, "--checkpoint", "k.nc")
    squall.run(*run, 3, "--restart", "k.nc", "--checkpoint", "k.nc", "--output", "1.nc")
    squall.run(*run, 4, "--restart", "k.nc", "--output", "2.nc")
    assert netCDF4.Dataset("2.nc")["t"].units == DATE


@pytest.mark.parametrize("seed", range(6))
def test_the_files_of_a_chain_of_runs_join_in_the_order_of_time(squall, seed):
    draw = random.Random(seed)
    app = ["storm", "weather"][seed % 2]
    end, joined = 0, []
    for link in range(4):
        end += draw.choice([1, 7, 30, 100])
        source = (
            [draw.choice(["--restart", "--branch"]), f"k{link - 1}.nc"] if link else STARTS[app]
        )
        if source[0] == "--branch":
            source += ["--dt", 2.5] if app == "storm" else ["--cfl", 0.4]
        files = ["--output", f"{link}.nc", "--checkpoint", f"k{link}.nc"]
        squall.run(app, *source, *files, "--time", end, "--output-every", draw.choice([0, 1, 20]))
        joined += times(f"{link}.nc")
        assert joined[-1] == end and joined == sorted(joined)


def test_a_new_output_begins_after_a_shortened_step_also_through_a_run_between(squall):
    squall.run("storm", "tiny.toml", "--output", "1.nc", "--checkpoint", "k.nc")
    assert times("1.nc") == [0, 100] and netCDF4.Dataset("k.nc").step == "6"
    squall.run("storm", "--restart", "k.nc", "--time", 200, "--output", "2.nc")
    assert times("2.nc") == [200]
    squall.run("storm", "--restart", "k.nc", "--steps", 6, "--checkpoint", "k.nc")
    squall.run("storm", "--restart", "k.nc", "--time", 200, "--output", "3.nc")
    assert times("3.nc") == [200]


def test_a_stored_storm_in_a_gale_goes_on_without_noise(squall):
    """Release 0.2.0 has written it, before its noise had grown."""
    shutil.copy(ROOT / "tests/stored/storm-checkpoint-1-gale.nc", "k.nc")
    report = squall.report("storm", "--restart", "k.nc", "--time", 7200)
    assert report["problem"]["dt"] == 6 and report["metrics"]["w_max"] < 0.02


def test_records_count_by_their_times_and_not_by_their_places(squall, draw):
    seconds = np.array([150.0, 200, 0, 50, 100])
    theta = ("t z x", np.multiply.outer(1 + seconds / 100, WARM), KELVIN)
    write_fields("joined.nc", t=("t", seconds, {"units": "s"}), theta=theta)
    for record, time in [(-1, 200), (0, 0), (3, 150)]:
        flags = ["--initial", "joined.nc", f"--initial-record={record}", "--steps", 0]
        warmest = squall.report("weather", *flags)["metrics"]["theta_max"]
        assert warmest == pytest.approx((1 + time / 100) * WARM.max(), rel=1e-3)
        picture = draw("joined.nc", "--record", str(record))
        assert picture.axes.get_title().endswith(f"at {time} s")


@pytest.mark.parametrize(("units", "time"), [("seconds since start", 60), ("min since t0", 3600)])
def test_a_time_may_count_from_something_that_is_no_date(squall, draw, units, time):
    theta = ("t z x", np.stack([WARM, WARM]), KELVIN)
    write_fields("a.nc", t=("t", [0.0, 60], {"units": units}), theta=theta)
    assert draw("a.nc").axes.get_title().endswith(f"at {time} s")
    write_fields("b.nc", t=("t", [0.0, 60], {"units": "seconds since 2020-13-45"}), theta=theta)
    assert "b.nc has t in" in squall.refusal("plot", "b.nc")
