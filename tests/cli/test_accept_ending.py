"""However squall-accept ends, the files that it leaves are true."""

import contextlib
import json
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import FULL_SIZE, MPIEXEC, checks, failed_checks, named_ranks

FILES = {"--report": "r.json", "--html": "p.html", "--junit": "j.xml", "--nodecheck": "n.txt"}
FLAGS = ["--allow-shared", *(word for pair in FILES.items() for word in pair)]


@pytest.fixture(autouse=True)
def files_of_an_earlier_run(squall):
    for name in FILES.values():
        Path(name).write_text("stale SUCCESS")


def unfinished_report(verdict="incomplete"):
    """The report, once every file has been seen to be of this run, which has not finished."""
    texts = {name: Path(name).read_text() for name in FILES.values()}
    assert not any("stale" in text or "SUCCESS" in text for text in texts.values())
    assert f'acceptance: <span class="{verdict}">' in texts["p.html"]
    assert '<failure type="incomplete"' in texts["j.xml"]
    report = json.loads(texts["r.json"])
    assert (report["verdict"], report["metrics"]["finished"]) == (verdict, False)
    return report


@contextlib.contextmanager
def job(squall, *flags, ranks, until):
    """A run that has printed `until`, and the ids of its ranks' processes."""
    note_pid = [
        "sh",
        "-c",
        'echo $$ >"pid${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-0}}"; exec "$@"',
        "sh",
    ]
    launcher = squall.command("accept", ranks=ranks)[:-1]
    command = [*launcher, *note_pid, *squall.command("accept", *FLAGS, "--duration", 1000, *flags)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert any(until in line for line in process.stdout)
            yield process, [int(Path(f"pid{rank}").read_text()) for rank in range(ranks)]
            process.communicate(timeout=120)
        finally:
            process.terminate()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--baseline", "none.json"], "none.json"),
        (["--level", "ful"], "did you mean full"),
        (["--metrics", "none/m.txt"], "none/m.txt"),
        (["none.toml"], "none.toml"),
    ],
)
def test_a_refused_run_leaves_no_earlier_pass(squall, flags, cause):
    assert cause in squall.refusal("accept", *FLAGS, *flags)
    assert named_ranks(unfinished_report()) == []


def test_an_input_is_never_replaced_by_a_report(squall):
    assert "same file" in squall.refusal("accept", "--baseline", "r.json", "--report", "r.json")
    assert Path("r.json").read_text() == "stale SUCCESS"


@pytest.mark.parametrize("seed", range(20 if FULL_SIZE else 4))
def test_a_stop_signal_never_passes_and_blames_nobody(squall, seed):
    choose = random.Random(seed)
    start = ["halos", "patterns on", "halos", "parallel write"][seed % 4]
    with job(squall, ranks=2, until=start) as (process, pids):
        time.sleep(choose.uniform(0, 0.3 if start == "patterns on" else 2))
        # A scheduler signals all the ranks, and a person may signal one of them, or the launcher.
        targets = [pids, pids[:1], [process.pid], pids[1:], pids][seed % 5]
        number = signal.SIGTERM if process.pid in targets or seed % 3 else signal.SIGUSR1
        for pid in targets:
            os.kill(pid, number)
    report = unfinished_report()
    assert (named_ranks(report), failed_checks(report)) == ([], {"complete"})
    assert checks(report)["soak_answers"]["skipped"] and process.returncode != 0
    if process.pid not in targets:
        assert process.returncode == 1 and "signal" in checks(report)["complete"]["note"]
        kept = [f"{name}.earlier" for name in FILES.values()]  # They were of no known kind.
        assert sorted(os.listdir()) == sorted([*FILES.values(), *kept, "pid0", "pid1"])


def test_a_stop_signal_in_the_storage_test_does_not_blame_the_file_system(squall):
    with job(squall, ranks=1, until="parallel write") as (_, pids):
        # Its folder is there for all three trials, each of which looks for a signal.
        deadline = time.monotonic() + 10
        while not any(map(os.path.isdir, os.listdir())) and time.monotonic() < deadline:
            time.sleep(0.001)
        os.kill(pids[0], signal.SIGUSR1)
    assert failed_checks(unfinished_report()) == {"complete"}


def test_a_wrong_answer_outlasts_the_death_of_the_whole_job(squall):
    with job(squall, "--inject", "flip:0", ranks=1, until="screening, run 2") as (_, pids):
        os.kill(pids[0], signal.SIGKILL)
    assert named_ranks(unfinished_report("wrong")) == [0]


def skip_if_survivors_are_killed():
    if "HYDRA" in subprocess.check_output([MPIEXEC, "--version"], text=True):
        pytest.skip("MPICH's launcher kills the other ranks before they can name a dead one")


@pytest.mark.parametrize(
    ("number", "victim", "moment"),
    [
        (signal.SIGKILL, 1, "screening, run 1"),
        (signal.SIGKILL, 0, "screening, run 1"),
        (signal.SIGSTOP, 0, "screening, run 1"),
        (signal.SIGSTOP, 1, "links"),
    ],
)
def test_a_rank_that_is_killed_or_stopped_is_named(squall, number, victim, moment):
    if number == signal.SIGKILL:
        skip_if_survivors_are_killed()
    patience = 30 if os.environ.get("SQUALL_SYCL") == "ON" else 6  # SYCL is slow on a CPU.
    with job(squall, "--watchdog", patience, ranks=3, until=moment) as (process, pids):
        os.kill(pids[victim], number)
    assert named_ranks(unfinished_report()) == [victim]
    assert f" HW-FAIL rank {victim} watchdog: " in Path("n.txt").read_text()
    assert process.returncode != 0 and not list(Path().glob(".squall*"))


@pytest.mark.parametrize(("fault", "reason"), [("hang", "it hangs in"), ("die", "has died")])
def test_an_injected_end_names_its_rank(squall, fault, reason):
    if fault == "die":
        skip_if_survivors_are_killed()
    squall.run("accept", *FLAGS, "--inject", f"{fault}:1", "--watchdog", 6, ranks=2, code=1)
    report = unfinished_report()
    assert named_ranks(report) == [1] and reason in report["suspects"][0]["reason"]
    assert checks(report)["injection"]["passed"] and checks(report)["links"]["passed"]
