"""squall-accept end to end. Nothing here depends on a live timing."""

import json
import os
import re
import resource
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import ROOT, checks, failed_checks, named_ranks

FILES = ["--junit", "j.xml", "--html", "p.html", "--metrics", "m.txt", "--nodecheck", "n.txt"]


def test_a_healthy_run_writes_every_document(squall):
    flags = ["--allow-shared", "--duration", "0.1", *FILES]
    job = {**os.environ, "SLURM_JOB_ID": "4711", "UCX_RNDV_THRESH": "8192", "UCX_TOKEN": "s3cret"}
    report = squall.report("accept", *flags, ranks=2, env=job)
    assert report["suspects"] == [] and not report["problem"]["injected"]
    passed = {name for name, check in checks(report).items() if check["passed"]}
    assert {"answers", "repeats", "memory", "links", "coupled", "storage", "soak_answers"} <= passed
    assert {"host_answers", "collectives", "complete"} <= passed
    assert checks(report)["speed"]["skipped"]
    assert {"transfers", "ecc", "remapped_rows", "pcie", "throttling"} <= set(checks(report))
    assert [each["pulses"] > 0 for each in report["soak"][:3]] == [False, False, True]

    run = report["run"]
    assert (run["job_id"], [run["node_list"]]) == ("4711", report["machine"]["hosts"])
    assert shlex.split(run["command_line"])[1:-2] == flags
    assert run["date"] in Path("p.html").read_text() and "http" not in Path("p.html").read_text()
    assert len(ElementTree.parse("j.xml").findall(".//testcase")) == len(report["checks"])
    metrics = dict(line.split("=") for line in Path("m.txt").read_text().splitlines())
    assert float(metrics["link_latency_seconds"]) > 0 and "weather_drift" in metrics
    assert Path("n.txt").read_text().split()[1] == "SUCCESS"
    assert len(list(Path().iterdir())) == 5

    assert re.fullmatch("answers right on 2 ranks; .*speed.* not judged", report["headline"])
    assert "--allow-shared" in report["not_judged"][0]["reason"] and metrics["speed_judged"] == "0"
    assert all(
        report["headline"] in Path(name).read_text() for name in ("j.xml", "p.html", "n.txt")
    )
    (host,) = report["inventory"]
    assert (host["kernel"], host["UCX_RNDV_THRESH"]) == (os.uname().release, "8192")
    assert host["memory_bytes"] == os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    assert not any("s3cret" in path.read_text() for path in Path().iterdir())


def test_the_storage_test_reads_from_the_file_system(squall):
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_inblock
    report = squall.report("accept")
    if "storage_speed" in checks(report):
        assert "read_bytes_per_second" not in report["metrics"]  # The folder is in memory.
        return
    assert report["metrics"]["files_created_per_second"] > 0
    Path("probe").write_bytes(bytes(4096))
    if resource.getrusage(resource.RUSAGE_SELF).ru_oublock == 0:
        pytest.skip("this system does not count blocks")
    assert 512 * (resource.getrusage(resource.RUSAGE_CHILDREN).ru_inblock - before) >= 16 << 20


def test_a_tolerance_is_used_or_refused(squall):
    assert "--allow-shared" in squall.refusal("accept", "--allow-shared", "--tolerance", 5)


def test_a_small_tolerance_is_refused_on_shared_cores(squall, monkeypatch):
    monkeypatch.setenv("OMPI_MCA_hwloc_base_binding_policy", "none")
    core = {min(os.sched_getaffinity(0))}

    def pin():
        os.sched_setaffinity(0, core)

    with subprocess.Popen([sys.executable, "-c", "while True: pass"], preexec_fn=pin) as other:
        try:
            message = squall.refusal("accept", "--tolerance", 5, preexec_fn=pin)
        finally:
            other.kill()
    assert "--tolerance below 30" in message


@pytest.mark.parametrize(
    ("fault", "ranks", "soak", "failing"),
    [
        ("flip", 2, 0.1, {"answers", "coupled", "soak_answers"}),
        ("link", 3, 0, {"links", "coupled"}),
        ("memory", 2, 0, {"memory"}),
        ("transient", 2, 0.5, {"soak_answers"}),
    ],
)
def test_an_injected_fault_names_its_rank_and_no_other(squall, fault, ranks, soak, failing):
    flags = ["--inject", f"{fault}:1", "--duration", soak, "--nodecheck", "n.txt"]
    report = squall.report("accept", "--allow-shared", *flags, ranks=ranks, code=2)
    assert (named_ranks(report), failed_checks(report)) == ([1], failing)
    assert report["problem"]["injected"] and checks(report)["injection"]["passed"]
    assert f" INCORRECT [injected {fault}:1] rank 1 " in Path("n.txt").read_text()


def test_an_injection_that_goes_unseen_fails_the_run(squall):
    # A lone rank has no peers beside which it could be slow.
    report = squall.report("accept", "--inject", "slow:0:10", "--nodecheck", "n.txt", code=1)
    assert (report["verdict"], failed_checks(report)) == ("incomplete", {"injection"})
    assert "SUCCESS" not in Path("n.txt").read_text()


def test_a_file_size_limit_is_the_file_systems_fault(squall, monkeypatch):
    # Otherwise Open MPI starts a server, whose own files exceed the limit.
    monkeypatch.setenv("OMPI_MCA_ess_singleton_isolated", "1")
    monkeypatch.setenv("UCX_TLS", "self,sysv")  # So does UCX's usual shared memory.

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    report = squall.report("accept", "--nodecheck", "n.txt", code=1, preexec_fn=limit_files)
    assert (named_ranks(report), failed_checks(report)) == ([], {"storage"})
    assert "ulimit -f" in checks(report)["storage"]["note"]
    assert Path("n.txt").read_text().split()[1] == "INCOMPLETE"
    assert sorted(os.listdir()) == ["n.txt", "report.json"]


def test_sharing_by_mistake_is_refused_and_gives_no_baseline(squall):
    crowded = {"ranks": 2, "env": {**os.environ, "OMP_NUM_THREADS": str(os.cpu_count())}}
    assert "--allow-shared" in squall.refusal("accept", **crowded)
    flags = ["--allow-shared", "--save-baseline", "b.json"]
    assert "baseline of shared devices" in squall.refusal("accept", *flags, **crowded)
    assert os.listdir() == []


def test_a_baseline_of_release_0_1_catches_a_slow_machine(squall):
    report = squall.report("accept", "--save-baseline", "b.json")
    assert "too few peers" in checks(report)["speed"]["note"]
    assert "another problem" in squall.refusal("accept", "--baseline", "b.json", "--level", "full")

    # The stored file, as if it were of this hardware, and with a copy that nothing can match.
    baseline = json.loads(Path("b.json").read_text())
    old = json.loads((ROOT / "tests/stored/baseline-1.json").read_text())
    (stored,) = old["devices"].values()
    for kind, rates in baseline["devices"].items():
        assert set(stored) < set(rates)
        baseline["devices"][kind] = {**dict.fromkeys(stored, 1), "copy_bytes_per_second": 1e30}
    Path("b.json").write_text(json.dumps({key: baseline[key] for key in old}))
    flags = ["--baseline", "b.json", "--save-baseline", "new.json", "--tolerance", 40]
    report = squall.report("accept", *flags, code=5)
    assert not Path("new.json").exists()
    assert report["verdict"] == "slow" and "baseline" in report["suspects"][0]["reason"]
    assert (
        checks(report)["baseline_burn"]["skipped"] and checks(report)["baseline_storage"]["skipped"]
    )
    gaps = {each["gap_percent"] for each in report["thresholds"] if each["check"] == "baseline"}
    assert gaps == {40}


@pytest.mark.parametrize("fault", ["slow", "slow:0:0", "slow:0:100", "flip:0:10", "slow:0:5:", ":"])
def test_a_malformed_injection_is_refused(squall, fault):
    assert "FAULT:RANK" in squall.refusal("accept", "--inject", fault)


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_latin_1_byte_on_the_command_line_leaves_the_documents_valid(squall, ranks):
    name = os.fsdecode(b"caf\xe9.html")
    flags = ["--allow-shared", "--quiet", "--junit", "j.xml", "--html", name]
    assert "caf\ufffd" in squall.report("accept", *flags, ranks=ranks)["run"]["command_line"]
    assert ElementTree.parse("j.xml").findall(".//testcase") and "caf" in Path(name).read_text(
        "utf-8"
    )
