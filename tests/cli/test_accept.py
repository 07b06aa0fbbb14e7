"""squall-accept end to end. Nothing here depends on a live timing."""

import json
import os
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import checks

FILES = ["--junit", "j.xml", "--html", "p.html", "--metrics", "m.txt", "--nodecheck", "n.txt"]


def test_a_healthy_run_writes_every_document(squall):
    report = squall.report("accept", "--allow-shared", "--duration", 0.1, *FILES, ranks=2)
    assert report["suspects"] == [] and not report["problem"]["injected"]
    passed = {name for name, check in checks(report).items() if check["passed"]}
    assert {"answers", "repeats", "memory", "links", "coupled", "storage", "soak_answers"} <= passed
    assert checks(report)["speed"]["skipped"]
    assert len(ElementTree.parse("j.xml").findall(".//testcase")) == len(report["checks"])
    metrics = dict(line.split("=") for line in Path("m.txt").read_text().splitlines())
    assert float(metrics["link_latency_seconds"]) > 0 and "weather_drift" in metrics
    assert Path("n.txt").read_text().split()[1] == "SUCCESS"
    assert "http" not in Path("p.html").read_text()
    assert len(list(Path().iterdir())) == 5


@pytest.mark.parametrize(
    ("fault", "soak", "failing"),
    [("flip", 0.1, {"answers", "coupled", "soak_answers"}), ("link", 0, {"links", "coupled"})],
)
def test_an_injected_fault_names_its_rank_and_no_other(squall, fault, soak, failing):
    flags = ["--inject", f"{fault}:1", "--duration", soak]
    report = squall.report("accept", "--allow-shared", *flags, ranks=3, code=2)
    assert [suspect["rank"] for suspect in report["suspects"]] == [1]
    failed = {c["name"] for c in report["checks"] if not c["passed"] and not c.get("skipped")}
    assert failed == failing
    assert report["problem"]["injected"]


def test_sharing_by_mistake_is_refused(squall):
    crowded = {**os.environ, "OMP_NUM_THREADS": str(os.cpu_count())}
    assert "--allow-shared" in squall.refusal("accept", ranks=2, env=crowded)


def test_a_baseline_catches_a_slow_machine_and_must_be_of_this_problem(squall):
    report = squall.report("accept", "--save-baseline", "b.json")
    assert "too few peers" in checks(report)["speed"]["note"]
    baseline = json.loads(Path("b.json").read_text())
    assert "another problem" in squall.refusal("accept", "--baseline", "b.json", "--level", "full")
    for rates in baseline["devices"].values():
        rates["copy_bytes_per_second"] = 1e30
    Path("b.json").write_text(json.dumps(baseline))
    report = squall.report("accept", "--baseline", "b.json", "--save-baseline", "new.json", code=5)
    assert not Path("new.json").exists()
    assert report["verdict"] == "slow" and "baseline" in report["suspects"][0]["reason"]


def wait_for(process, words):
    assert any(words in line for line in process.stdout)


@pytest.mark.parametrize(
    ("moment", "request_", "judged"),
    [
        ("screening, run 1", signal.SIGTERM, False),
        ("soak round 1", signal.SIGUSR1, True),
    ],
)
def test_a_signal_leaves_a_report_that_blames_nobody(squall, moment, request_, judged):
    command = squall.command("accept", "--duration", 1000, "--report", "r.json")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        wait_for(process, moment)
        process.send_signal(request_)
        process.communicate(timeout=120)
    report = json.loads(Path("r.json").read_text())
    assert (process.returncode, report["verdict"], report["suspects"]) == (0, "pass", [])
    assert report["metrics"]["finished"] is False and checks(report)["complete"]["skipped"]
    assert checks(report)["answers"]["passed"] and checks(report)["repeats"]["passed"]
    assert checks(report)["soak_answers"]["passed"] == judged


def test_the_watchdog_names_a_stuck_rank(squall):
    program = squall.command("accept", "--allow-shared", "--watchdog", 8, "--report", "r.json")
    note_pid = ["sh", "-c", 'echo $$ >"pid${OMPI_COMM_WORLD_RANK:-$PMI_RANK}"; exec "$@"', "sh"]
    command = [*squall.command("accept", ranks=2)[:-1], *note_pid, *program]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        wait_for(process, "screening, run 1")
        os.kill(int(Path("pid1").read_text()), signal.SIGSTOP)
        process.communicate(timeout=120)
    assert process.returncode == 2
    assert [s["rank"] for s in json.loads(Path("r.json").read_text())["suspects"]] == [1]
