"""The storm's ice, turbulence and single precision, as a user runs them."""

from pathlib import Path

import netCDF4
import numpy as np
import pytest
from conftest import ROOT, checks

SMALL = [
    *("--nx", 13, "--ny", 12, "--nz", 20, "--length", 13000, "--width", 12000, "--dt", 4),
    *("--bubble=-10,5000,4000,1400,9000,9000,1400", "--bubble=-22,0,0,6000,inf,inf,5000"),
]
ALL = [*SMALL, "--microphysics", "ice", "--turbulence", "smagorinsky", "--precision", "single"]


def test_the_output_has_the_frozen_classes_and_their_echo(squall):
    report = squall.report("storm", *ALL, "--time", 120, "--output", "s.nc", "--variables", "all")
    with netCDF4.Dataset("s.nc") as data:
        density = data["dens_background"][:][:, None, None] + data["dens"][-1]
        for name, total in [("qi", "ice_kg"), ("qs", "snow_kg"), ("qg", "graupel_kg")]:
            assert data[name][-1].max() == data[f"{name}_max"][-1] > 1e-5
            assert data[total][-1] == report["metrics"][total]
            assert (density * data[name][-1]).sum() * 1e9 == pytest.approx(data[total][-1])
        frozen = (data["qr"][-1] < 1e-9) & (data["qs"][-1] + data["qg"][-1] > 1e-5)
        assert frozen.any() and data["reflectivity"][-1][frozen].min() > -20
        assert np.allclose(data["reflectivity"][0], -35.2, atol=0.05)
        assert not data["theta"][0, -1].any()
        assert data["rain"].standard_name == "precipitation_amount"
    assert {"turbulence", "physics"} <= {timer["path"][-1] for timer in report["timers"]}


@pytest.mark.parametrize("kernels", ["tuned", "reference"])
def test_a_restart_on_other_ranks_needs_no_flag_and_gives_the_same_bits(squall, kernels):
    whole = squall.report("storm", *ALL, "--kernels", kernels, "--steps", 9)
    squall.run("storm", *ALL, "--kernels", kernels, "--steps", 4, "--checkpoint", "c.nc", ranks=3)
    rest = squall.report("storm", "--restart", "c.nc", "--steps", 9, ranks=2)
    assert rest["digest"] == whole["digest"] and rest["problem"] == whole["problem"]
    assert checks(rest)["water"] == checks(whole)["water"]


def test_single_precision_halves_the_checkpoint_and_the_memory(squall):
    sizes = {}
    for precision in ("double", "single"):
        flags = ["--nx", 64, "--ny", 32, "--precision", precision, "--steps", 1]
        report = squall.report("storm", *flags, "--checkpoint", f"{precision}.nc")
        sizes[precision] = (
            Path(f"{precision}.nc").stat().st_size,
            report["metrics"]["working_bytes"],
        )
    assert np.divide(sizes["single"], sizes["double"]) == pytest.approx(0.5, abs=0.01)


def test_a_branch_may_change_the_turbulence_and_the_precision_but_not_the_species(squall):
    squall.run("storm", *SMALL, "--microphysics", "ice", "--steps", 3, "--checkpoint", "c.nc")
    for flags in (["--precision", "single"], ["--turbulence", "smagorinsky"]):
        assert "--branch" in squall.refusal("storm", "--restart", "c.nc", *flags)
    changes = ["--precision", "single", "--turbulence", "smagorinsky", "--checkpoint", "b.nc"]
    squall.run("storm", "--branch", "c.nc", *changes, "--steps", 6)
    back = squall.report("storm", "--branch", "b.nc", "--precision", "double", "--steps", 9)
    assert checks(back)["water"]["limit"] == 1e-12 and "precision" not in back["problem"]
    assert back["problem"]["turbulence"] == "smagorinsky"
    assert "microphysics=ice" in squall.refusal(
        "storm", "--branch", "c.nc", "--microphysics", "kessler"
    )


def test_the_exact_wave_is_still_judged_in_single_precision(squall):
    report = squall.report("storm", "--case", "exact-wave", "--precision", "single")
    assert checks(report)["error_wmom"]["passed"] and report["metrics"]["error_wmom"] < 0.02


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--microphysics wsm6", "kessler"),
        ("--turbulence tke", "smagorinsky"),
        ("--precision half", "single"),
        ("--case thermal --microphysics ice", "the air is dry"),
        ("--variables qi --output s.nc", 'no field "qi"'),
        ("--variables qi --output s.nc --describe", 'no field "qi"'),
        ("--microphysics ice --nx 8 --ny 8 --length 8e6 --width 8e6 --dt 200", "180 s"),
    ],
)
def test_bad_input_is_refused_at_once(squall, flags, cause):
    assert cause in squall.harmless_refusal("storm", *flags.split())


def test_the_deck_with_ice_in_every_column_is_the_suites_problem(squall):
    digest = squall.report("storm", ROOT / "inputs/ice-everywhere.toml")["digest"]
    assert f'ice = "{digest}"' in (ROOT / "tools/squall_tools/report/suite.toml").read_text()
