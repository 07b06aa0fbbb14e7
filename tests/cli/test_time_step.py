"""The default time step is safe, and a run that leaves the stable range never passes."""

import random
import re

import netCDF4
import numpy as np
import pytest
from conftest import FULL_SIZE, checks, notes
from inputs import SHEAR, SPEED, write_fields, write_text

on_one_rank_and_several = pytest.mark.parametrize("ranks", [1, 3])


def extremes(report):
    return report["metrics"]["w_min"], report["metrics"]["w_max"]


@on_one_rank_and_several
def test_a_strong_wind_gets_a_shorter_step(squall, ranks):
    report = squall.report("weather", "--nx", 100, "--wind", 68, ranks=ranks)
    assert extremes(report) == pytest.approx((-6.5, 13.9), abs=0.1)
    assert f"--cfl {report['problem']['cfl']}, since 1.5 is not safe" in notes(report, "assumed")


@pytest.mark.parametrize("wind", [-30, 0, 20, 30])
@pytest.mark.parametrize("case", ["thermal", "collision", "density-current", "gravity-waves"])
def test_a_step_that_is_safe_is_kept(squall, case, wind):
    flags = ["--case", case, "--nx", 100, "--wind", wind]
    assert squall.describe("weather", *flags)["settings"]["cfl"] == 1.5


@on_one_rank_and_several
@pytest.mark.parametrize(
    "flags",
    [
        ["--wind", 68],
        ["--wind", 42, "--damping-rate", 0.01, "--time", 1500],
        ["--theta", 450],
        ["--viscosity", 1e5],
    ],
    ids=lambda flags: f"{flags[0]}={flags[1]}",
)
def test_a_step_that_is_too_long_fails_and_names_one_that_does(squall, flags, ranks):
    flags = ["--nx", 100, *flags]
    note = checks(squall.report("weather", *flags, "--cfl", 1.5, code=2, ranks=ranks))["stable"]
    assert "the time step of 0.666667 s (--cfl 1.5)" in note["note"]
    if ranks == 1:
        advice = re.search(r"use --cfl ([\d.]+\d)", note["note"])[1]
        advised = squall.report("weather", *flags, "--time", 60, "--cfl", advice)
        shorter = squall.report("weather", *flags, "--time", 60, "--cfl", float(advice) / 2)
        assert extremes(advised) == pytest.approx(extremes(shorter), rel=0.05)


def test_a_flow_that_outgrows_its_step_fails_and_stores_no_noise(squall):
    flags = ["--nx", 60, "--bubble", "-60,10000,7000,4000,2500", "--wind", 40]
    files = ["--output", "o.nc", "--output-every", 20, "--checkpoint", "c.nc"]
    report = squall.report("weather", *flags, *files, "--cfl", 1.5, code=2)
    assert re.search(r"by step \d+; use --cfl", checks(report)["stable"]["note"])
    assert np.abs(netCDF4.Dataset("o.nc")["wwnd"][:]).max() < 150
    squall.run("weather", *flags)


@on_one_rank_and_several
def test_the_step_suits_the_winds_of_an_initial_file(squall, ranks):
    write_fields("i.nc", uwnd=("z x", SHEAR + 90, SPEED))
    assert squall.report("weather", "--initial", "i.nc", ranks=ranks)["problem"]["cfl"] == 1.2


@on_one_rank_and_several
def test_an_inflow_that_its_own_cold_would_outrun_is_refused(squall, ranks):
    flags = ["--case", "injection", "--nx", 100, "--inflow", 0.001]
    assert "at least 20 m/s" in squall.harmless_refusal("weather", *flags, ranks=ranks)


def random_atmosphere(seed):
    draw = random.Random(seed)
    theta, wind = draw.uniform(200, 450), draw.uniform(-100, 100)
    flags = ["--case", draw.choice(["thermal", "thermal", "collision", "density-current"])]
    if seed % 2:
        return [*flags, "--theta", theta, "--wind", wind]
    lines = [f"{draw.uniform(850, 1050)} {theta} 0"]
    for height in sorted(draw.sample(range(0, 9000, 1500), 3)) + [10000]:
        theta += draw.uniform(0, 15)
        wind = min(max(wind + draw.uniform(-25, 25), -100), 100)
        lines.append(f"{height} {theta} 0 {wind} 0")
    return [*flags, "--sounding", write_text("s", "\n".join(lines))]


@pytest.mark.parametrize("seed", range(200 if FULL_SIZE else 16))
def test_any_atmosphere_passes_and_agrees_with_half_the_step(squall, seed):
    # Other bubbles send out sound, whose phase depends on the step in any atmosphere.
    flags = ["--nx", 100, "--time", 100, "--bubble-keeps", "pressure", *random_atmosphere(seed)]
    problem = squall.report("weather", *flags, "--output", "whole.nc")["problem"]
    # The damping is a share of each step, so it is halved too.
    half = ["--cfl", problem["cfl"] / 2, "--hyperviscosity", problem["hyperviscosity"] / 2]
    squall.run("weather", *flags, *half, "--output", "half.nc")
    for name, limit in {"wwnd": 0.08, "theta": 0.01}.items():
        whole, half = (netCDF4.Dataset(path)[name][-1] for path in ("whole.nc", "half.nc"))
        assert np.linalg.norm(whole - half) < limit * np.linalg.norm(half)
