"""The decks' digests and the published benchmarks."""

import netCDF4
import numpy as np
import pytest
from conftest import ROOT, checks

CASES = ["thermal", "collision", "density-current", "gravity-waves", "injection"]


@pytest.mark.parametrize("case", CASES)
def test_a_decks_digest_belongs_to_a_result_that_matches_reference(squall, case):
    deck = ROOT / f"inputs/{case}.toml"
    assert checks(squall.report("weather", deck, "--output", "tuned.nc"))["digest"]["passed"]
    report = squall.report(
        "weather", deck, "--kernels", "reference", "--output", "plain.nc", ranks=2
    )
    assert checks(report)["digest"]["skipped"]
    for name in ("dens", "uwnd", "wwnd", "theta"):
        tuned, plain = (netCDF4.Dataset(f"{n}.nc")[name][-1] for n in ("tuned", "plain"))
        assert np.abs(tuned - plain).max() <= 1e-9 * np.abs(plain).max()


def test_a_digest_fails_when_wrong_and_is_skipped_for_another_problem(squall):
    report = squall.report("weather", "--nx", 12, "--steps", 1, "--digest", "0" * 16, code=2)
    assert report["verdict"] == "wrong"
    report = squall.report("weather", ROOT / "inputs/thermal.toml", "--steps", 1)
    assert checks(report)["digest"]["skipped"] and not checks(report)["digest"]["passed"]


@pytest.mark.parametrize(
    ("deck", "published"),
    [
        ("straka", {"front_metres": (15537, 250), "theta_min": (-9.77, 0.3)}),
        ("bryan-fritsch", {"w_min": (-8.58, 0.75), "w_max": (14.54, 0.75)}),
    ],
)
def test_benchmarks_fall_in_their_published_ranges(squall, deck, published):
    report = squall.report("weather", ROOT / f"inputs/{deck}.toml", ranks=2)
    for name, (value, tolerance) in published.items():
        assert checks(report)[name]["passed"]
        assert abs(report["metrics"][name] - value) <= tolerance
