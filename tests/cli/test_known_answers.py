"""The decks' results and the published benchmarks."""

from pathlib import Path

import netCDF4
import numpy as np
import pytest
from conftest import CASES, FULL_SIZE, ROOT, checks


@pytest.mark.parametrize("case", CASES)
def test_a_decks_result_matches_the_reference(squall, case):
    deck = [ROOT / f"inputs/{case}.toml", *([] if FULL_SIZE else ["--nx", 50, "--nz", 25])]
    squall.run("weather", *deck, "--output", "tuned.nc")
    squall.run("weather", *deck, "--kernels", "reference", "--output", "plain.nc", ranks=2)
    for name in ("dens", "uwnd", "wwnd", "theta"):
        tuned, plain = (netCDF4.Dataset(f"{n}.nc")[name][-1] for n in ("tuned", "plain"))
        assert np.abs(tuned - plain).max() <= 1e-9 * np.abs(plain).max()


def test_a_digest_fails_when_wrong_and_is_skipped_for_another_problem(squall):
    report = squall.report("weather", "--nx", 12, "--steps", 1, "--digest", "0" * 16, code=2)
    assert report["verdict"] == "wrong"
    report = squall.report("weather", ROOT / "inputs/thermal.toml", "--steps", 1)
    assert checks(report)["digest"]["skipped"] and not checks(report)["digest"]["passed"]
    Path("deck.toml").write_text(f'nx = 12\nsteps = 1\ndigest = "{"0" * 16}"')
    assert checks(squall.report("weather", "deck.toml", "--kernels", "reference"))["digest"][
        "skipped"
    ]


@pytest.mark.parametrize(
    ("deck", "coarsest", "published"),
    [
        ("straka", (1024, 128), {"front_metres": (15537, 250), "theta_min": (-9.77, 0.3)}),
        ("bryan-fritsch", (500, 250), {"w_min": (-8.58, 0.75), "w_max": (14.54, 0.75)}),
    ],
)
def test_benchmarks_fall_in_their_published_ranges(squall, deck, coarsest, published):
    cheaper = ["--nx", coarsest[0], "--nz", coarsest[1], "--precision", "single"]
    report = squall.report("weather", ROOT / f"inputs/{deck}.toml", *([] if FULL_SIZE else cheaper))
    for name, (value, tolerance) in published.items():
        assert checks(report)[name]["passed"]
        assert abs(report["metrics"][name] - value) <= tolerance


def test_a_benchmark_fails_on_its_published_grid_and_is_not_judged_on_a_coarser_one(squall):
    deck = ROOT / "inputs/bryan-fritsch.toml"
    report = squall.report("weather", deck, "--nx", 200, "--nz", 100, code=2)
    assert checks(report)["w_max"]["value"] == pytest.approx(12.52, abs=0.01)
    assert checks(squall.report("weather", deck, "--nx", 40, "--nz", 20))["w_max"]["skipped"]


@pytest.mark.parametrize("choice", [[0.05], [0.15, "--faces", "sixth"]], ids=["fourth", "sixth"])
def test_a_benchmark_passes_on_its_published_grid_with_less_damping(squall, choice):
    if "sixth" in choice and not FULL_SIZE:
        pytest.skip("it takes two minutes; SQUALL_FULL_SIZE=1 runs it")
    flags = ["--nx", 200, "--nz", 100, "--cfl", 0.5, "--damping-rate", *choice]
    report = squall.report("weather", ROOT / "inputs/bryan-fritsch.toml", *flags)
    assert checks(report)["w_min"]["passed"] and checks(report)["w_max"]["passed"]


def test_the_change_of_energy_is_that_of_the_output(squall):
    report = squall.report("weather", "--case", "collision", "--nx", 40, "--output", "o.nc")
    data = {name: values[:] for name, values in netCDF4.Dataset("o.nc").variables.items()}
    z = data["z"][:, None]
    exner = 1 - 9.8 * z / (1004 * 300)
    rho = 1e5 * exner ** (717 / 287) / (287 * 300) + data["dens"]
    pressure = 1e5 * (287 * rho * (300 + data["theta"]) / 1e5) ** (1004 / 717)
    energy = rho * ((data["uwnd"] ** 2 + data["wwnd"] ** 2) / 2 + 9.8 * z) + 717 / 287 * pressure
    change = energy[-1].sum() / energy[0].sum() - 1
    assert report["metrics"]["d_energy"] == pytest.approx(change, rel=1e-6)
