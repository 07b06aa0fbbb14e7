"""What a run of squall-accept leaves as evidence: products, NCCL, names, and earlier reports."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from conftest import BIN, MPIEXEC, ROOT, checks, failed_checks, named_ranks

LIGHT = ["--memory-share", 0.001]
SHARED = [*LIGHT, "--allow-shared"]
FAKE_BLAS = os.environ.get("SQUALL_FAKE_BLAS", "")
WITH_BLAS = {"SQUALL_BLAS_LIBRARY": FAKE_BLAS}
on_a_cpu = pytest.mark.skipif(not FAKE_BLAS, reason="this is a build for GPUs")


def test_the_products_join_the_screening_the_soak_and_the_contract(squall):
    Path("c.toml").write_text("require = ['matrix_answers']\nnode.gemm_bf16_gflop_per_s = 1e-4")
    flags = [*LIGHT, "--duration", 0.1, "--contract", "c.toml"]
    report = squall.report("accept", *flags, env=os.environ | WITH_BLAS)
    assert [row["result"] for row in report["clauses"]] == ["met", "met"]
    for name in "double", "single", "bf16":
        assert report["ranks"][0][f"gemm_{name}_flops_per_second"] > 0
        assert report["ranks"][0][f"soak_gemm_{name}_flops_per_second"] > 0


def test_one_flipped_bit_in_a_product_names_its_rank(squall):
    flags = [*SHARED, "--inject", "product:1"]
    report = squall.report("accept", *flags, ranks=2, code=2, env=os.environ | WITH_BLAS)
    assert named_ranks(report) == [1] and failed_checks(report) == {"matrix_answers"}


@on_a_cpu
def test_without_a_library_the_products_are_skipped_and_never_pass(squall):
    Path("c.toml").write_text("require = ['matrix_answers']")
    report = squall.report("accept", *LIGHT, "--contract", "c.toml", code=1)
    assert "SQUALL_BLAS_LIBRARY" in checks(report)["matrix_answers"]["note"]
    assert "no library" in squall.refusal("accept", "--inject", "product:0")
    absent = os.environ | {"SQUALL_BLAS_LIBRARY": "libabsent.so"}
    assert "libabsent.so" in squall.refusal("accept", env=absent)


@on_a_cpu
def test_links_and_collectives_are_tried_through_nccl_and_tcp_is_named(squall):
    flags = [*SHARED, "--transport", "nccl"]
    report = squall.report("accept", *flags, "--inject", "link:2", ranks=3, code=2)
    assert named_ranks(report) == [2] and "nccl_links" in failed_checks(report)
    assert checks(report)["nccl_collectives"]["passed"] and checks(report)["nccl_network"]["passed"]
    assert report["metrics"]["nccl_all_reduce_bytes_per_second"] > 0
    assert report["ranks"][0]["nccl_within_host_bytes_per_second"] > 0

    # The stand-in sends through MPI, which is now given nothing but TCP.
    tcp = os.environ | {"OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"}
    tcp |= {"OMPI_MCA_pml": "ob1"}
    if "Open MPI" in report["machine"]["mpi"]:
        report = squall.report("accept", *flags, ranks=2, code=5, env=tcp)
        assert failed_checks(report) == {"nccl_network"} and not report["suspects"]
        assert "fallen back to TCP within a host" in report["doubts"][0]["reason"]


def test_a_rule_finds_a_node_by_the_schedulers_name(squall):
    Path("c.toml").write_text('[node.big]\nhosts = ["cn*"]\ncores = 4096\n[node.rest]\ncores = 1\n')
    named = os.environ | {"SLURMD_NODENAME": "cn01"}
    squall.run("accept", *LIGHT, "--contract", "c.toml", env=named, code=5)


def test_of_two_nodes_with_one_host_name_the_faulty_one_is_blamed(squall):
    accept = squall.command(
        "accept", *SHARED, "--inject", "flip:1", "--report", "r.json", "--quiet"
    )
    first, second = (["-n", "1", "env", f"SLURMD_NODENAME={name}", *accept] for name in ("a", "b"))
    assert subprocess.run([MPIEXEC, *first, ":", *second], capture_output=True).returncode == 2
    nodes = json.loads(Path("r.json").read_text())["nodes"]
    assert [(node["name"], node["suspect"]) for node in nodes] == [("a", False), ("b", True)]


def test_a_requeued_job_keeps_its_earlier_report_and_its_log(squall):
    script = squall.run("job", "--site", "slurm", "--", BIN / "squall-accept").stdout
    assert "#SBATCH --open-mode=append" in script
    job = os.environ | {"SLURM_JOB_ID": "77"}
    crashed = squall.report("accept", *LIGHT, env=job)
    crashed["nodes"][0] |= {"verdict": "incomplete", "suspect": True, "failed_checks": "watchdog"}
    crashed["run"]["date"] = "2026-01-01T10:00:00Z"
    Path("report.json").write_text(json.dumps(crashed, indent=2))
    squall.report("accept", *LIGHT, env=job)
    assert json.loads(Path("report.20260101T100000Z.json").read_text()) == crashed
    assert "(1 suspect" in squall.run("report", "merge", *Path().glob("report*.json")).stdout
    squall.report("accept", *LIGHT)  # A pass of another job is no evidence against anything.
    assert len(list(Path().glob("report*"))) == 2


def test_a_rerun_never_deletes_a_wrong_result(squall):
    squall.report("hpcg", "--nx=16", "--inject", "unsymmetric", code=2)
    Path("report.json").chmod(0o600)
    squall.report("hpcg", "--nx=16")
    (kept,) = Path().glob("report.*.json")
    assert json.loads(kept.read_text())["verdict"] == "wrong"
    assert Path("report.json").stat().st_mode & 0o777 == 0o600


@on_a_cpu
def test_the_node_check_fails_if_it_is_to_try_gpus_and_cannot(squall):
    settings = {
        "SQUALL_ACCEPT": str(BIN / "squall-accept"),
        "SQUALL_REPORTS": str(Path("kept").resolve()),
    }
    done = subprocess.run(
        [ROOT / "job_scripts/node-check.sh", "--allow-shared"],
        env=os.environ | settings | {"SQUALL_GPUS": "2"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "has used no GPU" in done.stdout


def test_a_job_gets_one_rank_for_each_gpu(squall):
    flags = ["--site", "slurm", "--gpus-per-node", 4]
    for more, ranks in ([], 4), (["--ranks-per-node", 2], 2):
        script = squall.run("job", *flags, *more, "--", BIN / "squall-accept").stdout
        assert f"--ntasks-per-node={ranks}\n" in script


def test_the_guides_steps_sign_a_sweep_of_another_size_than_the_sample(squall):
    """Every run here has one host, so the sample's report is made that of a job on two."""
    sample = squall.report("accept", *LIGHT)
    sample["metrics"]["all_reduce_latency_seconds"] = 1e-6
    sample["machine"]["hosts"].append("sample2")
    Path("sample.json").write_text(json.dumps(sample))
    squall.run("report", "contract", "sample.json", "--margin", 99.9, "--output", "c.toml")
    sweep = squall.report("accept", *LIGHT, "--contract", "c.toml")
    assert "holds for nodes = 2" in sweep["clauses"][-1]["reason"]
    assert "1 passed" in squall.run("report", "merge", "report.json").stdout
    signing = ["sign-off", "c.toml", "report.json", "--nodes", sweep["machine"]["hosts"][0]]
    assert "no job of that size" in squall.refusal("report", *signing)
    sample["run"]["date"] = "2026-01-01T10:00:00Z"
    Path("sample.json").write_text(json.dumps(sample))
    squall.run("report", *signing[:3], "sample.json", *signing[3:])
