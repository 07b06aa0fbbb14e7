"""What one mini-app's loop can do, the other's can too."""

import os
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from conftest import checks

SMALL = {
    "weather": ["weather", "--nx", 24, "--nz", 12],
    "storm": ["storm", "--nx", 8, "--ny", 8, "--nz", 10, "--length", 16000, "--width", 16000],
}


@pytest.fixture(params=SMALL)
def small(request):
    return SMALL[request.param]


def contents(path):
    with netCDF4.Dataset(path) as data:
        return {name: variable[:] for name, variable in data.variables.items()}


def test_the_series_are_those_of_an_output_with_as_many_records(squall, small):
    squall.run(*small, "--time", 100, "--output", "all.nc", "--output-every", 20)
    files = ["--output", "o.nc", "--checkpoint", "k.nc"]
    squall.run(*small, "--time", 100, "--series-every", 20, "--wall-time", 1e-9, *files)
    squall.run(small[0], "--restart", "k.nc", *files, ranks=2)
    series, every = contents("o.series.nc"), contents("all.nc")
    assert list(contents("o.nc")["t"]) == [0, 100] and len(series["t"]) == 6
    assert {"w_max", "theta_min"} < set(series) and "theta" not in series
    assert all(np.array_equal(values, every[name]) for name, values in series.items())


def test_the_file_of_series_replaces_only_its_own_kind(squall):
    run = [*SMALL["weather"], "--steps", 2]
    squall.run(*run, "--output", "o.series.nc")
    for _ in range(2):
        squall.run(*run, "--output", "o.nc", "--series-every", 1)
    assert sorted(os.listdir()) == ["o.nc", "o.series.nc", "o.series.nc.earlier"]
    assert "theta" in contents("o.series.nc.earlier")
    flags = ["--output", "o.nc", "--series-every", 1]
    for flag in ("--checkpoint", "--report"):
        assert "another use" in squall.refusal(*run, *flags, flag, "./o.series.nc")
    assert "needs --output" in squall.refusal(*run, "--series-every", 1)


def test_the_output_has_the_chosen_fields_also_after_a_restart(squall, small):
    squall.run(*small, "--steps", 4, "--output", "all.nc")
    choice = ["--variables", "WWND, theta", "--output-precision", "single"]
    squall.run(*small, "--steps", 2, *choice, "--checkpoint", "k.nc")
    squall.run(small[0], "--restart", "k.nc", "--steps", 4, "--output", "o.nc")
    chosen, every = contents("o.nc"), contents("all.nc")
    assert {name for name, values in chosen.items() if values.ndim > 1} == {"wwnd", "theta"}
    assert np.array_equal(chosen["theta"][-1], every["theta"][-1].astype(np.float32))
    refusal = squall.refusal(*small, "--variables", "thta", "--output", "o.nc", "--describe")
    assert 'no field "thta"' in refusal


def test_repeats_agree_and_only_the_first_writes_files(squall, small):
    files = ["--output", "o.nc", "--checkpoint", "k.nc", "--series-every", 1]
    report = squall.report(*small, "--steps", 3, "--repeats", 3, *files)
    assert checks(report)["repeats"]["passed"] and report["metrics"]["samples"] == 3
    assert not list(Path().glob("*.earlier*"))
    assert "whole runs" in squall.refusal(*small, "--repeats", 2, "--restart", "k.nc")


def test_a_decks_digest_counts_unless_the_outcome_is_another(squall, small):
    pairs = zip(small[1::2], small[2::2], strict=True)
    deck = "".join(f"{flag[2:]} = {value}\n" for flag, value in pairs)
    Path("d.toml").write_text(f'{deck}steps = 4\ndigest = "{"0" * 16}"')
    app = small[0]
    squall.run(app, "d.toml", "--steps", 2, "--checkpoint", "k.nc")
    squall.run(app, "--branch", "k.nc", "--steps", 3, "--checkpoint", "b.nc")
    for same in ([], small[1:3], ["--restart", "k.nc"]):
        assert "digest" in squall.run(app, "d.toml", *same, code=2).stderr
    for other in (["--viscosity", 1], ["--kernels", "reference"], ["--restart", "b.nc"]):
        assert checks(squall.report(app, "d.toml", *other))["digest"]["skipped"]
