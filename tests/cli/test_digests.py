"""The digests that every compiler, backend and MPI library must give."""

import pytest
from conftest import CASES, ROOT, checks


@pytest.mark.parametrize("case", [*CASES, "exact-wave", "cold-pool"])
def test_a_deck_gives_its_digest(squall, case):
    assert checks(squall.report("weather", ROOT / f"inputs/{case}.toml"))["digest"]["passed"]


def test_the_small_storm_gives_its_digest(squall):
    report = squall.report("storm", ROOT / "inputs/small-storm.toml")
    assert checks(report)["digest"]["passed"] and report["metrics"]["rain_kg"] > 1e5


def test_the_storm_with_ice_in_every_column_gives_its_digest(squall):
    assert checks(squall.report("storm", ROOT / "inputs/ice-everywhere.toml"))["digest"]["passed"]


@pytest.mark.parametrize(("ranks", "digest"), [(1, "21559eae9a3d47b4"), (2, "411c0b944f312419")])
def test_hpcg_gives_the_known_digest_of_its_layout(squall, ranks, digest):
    assert squall.report("hpcg", "--nx=24", "--ny=16", "--nz=32", ranks=ranks)["digest"] == digest


@pytest.mark.parametrize(
    ("app", "flags", "digest"),
    [
        ("squaresum", ["--data", "wide", "--n", 100003], "8bcdc7075fe237a1"),
        ("spmv", ["--generate", "rmat:12"], "5aa6ac7a332d4e1b"),
        ("spmv", ["--solve", "cg", "--generate", "poisson7:12"], "6a6ca27f56f909a5"),
        ("weather", ["--case", "collision", "--nx", 96, "--steps", 50], "fd26b7f088340304"),
        ("weather", ["--nx", 96, "--steps", 50, "--precision", "single"], "eee313dccec52a53"),
    ],
)
def test_two_ranks_give_the_known_digest_and_so_does_one_that_loops_back(
    squall, app, flags, digest
):
    assert squall.report(app, *flags, ranks=2)["digest"] == digest
    looped = squall.report(app, *flags, "--loopback")
    assert looped["digest"] == digest and looped["machine"]["loopback"]
    assert any(timer["name"] == "halo wait" for timer in looped["timers"]) == (app != "squaresum")
