"""A user's own program as a workload of squall-accept."""

import json
from pathlib import Path

import pytest
from conftest import BIN, checks, failed_checks

PROGRAM = f"{BIN}/squall-weather --nx 32 --steps 4"


def with_odd_run(flags):
    """The first run that is no description gets these flags too."""
    Path("my app").write_text(
        f"""#!/bin/sh
case "$*" in *--describe*) ;; *) mkdir taken 2>/dev/null && set -- "$@" {flags} ;; esac
exec {PROGRAM} "$@"
"""
    )
    Path("my app").chmod(0o755)
    return ["--workload", "'./my app'", "--allow-shared"]


@pytest.mark.parametrize(
    ("flags", "code", "failed", "reason"),
    [
        ("--wind 1", 2, {"answers", "repeats"}, "not the other ranks'"),
        ("--digest 0123456789abcdef", 2, {"answers"}, "fails its own checks"),
        ("--wind fast", 1, {"errors", "complete"}, "--wind"),
    ],
)
def test_the_one_rank_on_which_it_goes_wrong_is_named(squall, flags, code, failed, reason):
    report = squall.report("accept", *with_odd_run(flags), ranks=3, code=code)
    assert failed_checks(report) == failed
    assert len({each["rank"] for each in report["suspects"]}) == 1
    assert reason in report["suspects"][0]["reason"]


def test_a_baseline_holds_its_rate_for_the_same_settings_alone(squall):
    squall.run("accept", "--workload", PROGRAM, "--save-baseline", "b.json")
    baseline = json.loads(Path("b.json").read_text())
    (rates,) = baseline["devices"].values()
    for name in rates:
        rates[name] *= 1e3 if name.startswith("weather_") and len(name.split("_")) == 6 else 1e-3
    Path("b.json").write_text(
        json.dumps({key: baseline[key] for key in ("squall_baseline_format", "plan", "devices")})
    )
    report = squall.report("accept", "--workload", PROGRAM, "--baseline", "b.json", code=5)
    assert failed_checks(report) == {"baseline"}
    other = squall.report("accept", "--workload", f"{PROGRAM} --wind 1", "--baseline", "b.json")
    skipped = [name for name, check in checks(other).items() if check.get("skipped")]
    assert any(name.startswith("baseline_weather_") for name in skipped)


@pytest.mark.parametrize(
    ("commands", "cause"),
    [
        (["./absent"], "cannot start ./absent: No such file"),
        (["true"], "does not answer as a program"),
        ([f"{PROGRAM} --nz 0"], "--nz"),
        ([f"{PROGRAM} --output o.nc"], "leave out --output"),
        ([f"{PROGRAM}; touch made"], "one program"),
        ([f"{PROGRAM} $(touch made)"], "one program"),
        ([f"{BIN}/squall-accept"], "no rate"),
        ([PROGRAM, PROGRAM], "given twice"),
    ],
)
def test_a_command_that_cannot_be_a_workload_is_refused(squall, commands, cause):
    flags = [word for command in commands for word in ("--workload", command)]
    assert cause in squall.harmless_refusal("accept", *flags, "--describe")


def test_a_run_refuses_it_before_it_screens(squall):
    assert "cannot start" in squall.refusal(
        "accept", "--workload", "./absent", "--allow-shared", ranks=2
    )
