"""--transport nccl, through a stand-in on CPUs, and through the real library on one GPU."""

import json
import os
from pathlib import Path

import pytest
from conftest import checks

HAS_STAND_IN = "fake_nccl" in os.environ.get("SQUALL_NCCL_LIBRARY", "")
needs_stand_in = pytest.mark.skipif(not HAS_STAND_IN, reason="it needs the stand-in for NCCL")
NCCL = ["--transport", "nccl"]
PROBLEMS = [
    ("weather", "--case", "collision", "--nx", 96, "--steps", 20),
    ("weather", "--nx", 96, "--steps", 20, "--precision", "single", "--kernels", "staged"),
    ("storm", "--nx", 24, "--ny", 20, "--nz", 8, "--steps", 3),
    ("spmv", "--generate", "rmat:10", "--repeats", 2),
    ("spmv", "--solve", "cg", "--generate", "poisson27:12", "--repeats", 1),
]


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda each: " ".join(map(str, each[:3])))
def test_the_digest_is_that_of_mpi(squall, problem):
    usual = squall.report(*problem)
    assert usual["machine"]["transport"] == "mpi"
    for ranks in (1, 2, 6) if HAS_STAND_IN else (1,):
        report = squall.report(*problem, *NCCL, "--loopback", ranks=ranks)
        assert (report["digest"], report["machine"]["transport"]) == (usual["digest"], "nccl")
        assert any(timer["name"] == "halo wait" for timer in report["timers"])


def test_hpcg_has_the_digest_of_mpi(squall):
    for ranks in (1, 4) if HAS_STAND_IN else (1,):
        usual = squall.report("hpcg", "--nx=16", ranks=ranks)["digest"]
        assert squall.report("hpcg", "--nx=16", *NCCL, "--loopback", ranks=ranks)["digest"] == usual


def test_a_run_prints_its_transport_and_the_tools_explain_it(squall):
    assert "transport mpi" in squall.run(*PROBLEMS[2], "--loopback", "--report", "a.json").stdout
    printed = squall.run(*PROBLEMS[2], *NCCL, "--loopback", "--report", "b.json").stdout
    assert "transport nccl" in printed and "CCL 2." in printed
    assert "halos" in squall.run("report", "explain", "b.json").stdout
    assert "transport" in squall.run("report", "compare", "a.json", "b.json").stdout

    older = json.loads(Path("a.json").read_text())
    del older["machine"]["transport"]
    Path("older.json").write_text(json.dumps(older))
    assert "transport" not in squall.run("report", "compare", "older.json", "a.json").stdout


def test_a_missing_library_or_a_flag_without_effect_is_refused(squall):
    absent = os.environ | {"SQUALL_NCCL_LIBRARY": "/absent.so"}
    assert "cannot load /absent.so" in squall.harmless_refusal(
        *PROBLEMS[0], *NCCL, env=absent, ranks=2
    )
    assert "--gpu-aware" in squall.refusal(*PROBLEMS[0], *NCCL, "--gpu-aware", "on", "--describe")


@needs_stand_in
def test_a_build_for_cpus_refuses_it(squall, monkeypatch):
    monkeypatch.delenv("SQUALL_NCCL_LIBRARY")
    assert "needs a build for CUDA or HIP" in squall.refusal(*PROBLEMS[0], *NCCL)


@needs_stand_in
def test_the_watchdog_names_a_rank_that_hangs(squall):
    flags = [*NCCL, "--allow-shared", "--inject", "hang:1", "--watchdog", 4]
    report = squall.report("accept", *flags, ranks=3, code=1)
    assert [each["rank"] for each in report["suspects"]] == [1]
    assert not checks(report)["watchdog"]["passed"]
