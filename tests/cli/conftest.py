import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("SQUALL_BIN", ROOT / "build/release/bin"))
MPIEXEC = os.environ.get("SQUALL_MPIEXEC", "mpiexec")

CASES = ["thermal", "collision", "density-current", "gravity-waves", "injection"]
WRITE_MODES = ["beside", "in-turn"]
FULL_SIZE = os.environ.get("SQUALL_FULL_SIZE") == "1"


class Squall:
    """Runs the built programs as a user would, in the test's own folder."""

    def __init__(self, folder=BIN):
        self.folder = folder

    def command(self, app, *flags, ranks=1):
        launcher = [MPIEXEC, "-n", str(ranks)] if ranks > 1 else []
        return [*launcher, str(self.folder / f"squall-{app}"), *map(str, flags)]

    def run(self, app, *flags, ranks=1, code=0, **options):
        command = self.command(app, *flags, ranks=ranks)
        done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def report(self, app, *flags, **options):
        self.run(app, *flags, "--report", "report.json", **options)
        return json.loads(Path("report.json").read_text())

    def describe(self, app, *flags, **options):
        return json.loads(self.run(app, *flags, "--describe", **options).stdout)

    def harmless_refusal(self, app, *flags, **options):
        """The message of a refused run, which has left every file as it was."""
        before = snapshot()
        message = self.refusal(app, *flags, **options)
        assert snapshot() == before
        return message

    def refusal(self, app, *flags, **options):
        """The one message of a run that exits with 1."""
        lines = self.run(app, *flags, code=1, **options).stderr.splitlines()
        messages = [line for line in lines if line.startswith(f"squall-{app}: ")]
        assert len(messages) == 1, lines
        return messages[0]


@contextlib.contextmanager
def own_mpi_folder():
    """Isolated single ranks of Open MPI share a folder, which the first to end removes."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield {"OMPI_MCA_orte_tmpdir_base": folder}


@pytest.fixture(autouse=True, scope="session")
def apart_from_other_tests():
    with own_mpi_folder() as setting:
        os.environ.update(setting)
        yield


@pytest.fixture
def squall(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Squall()


@contextlib.contextmanager
def running(command, until):
    """A process that has got far enough for the file `until` to exist."""
    with (
        own_mpi_folder() as setting,
        subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | setting) as process,
    ):
        try:
            while not Path(until).exists():
                assert process.poll() is None
                time.sleep(0.005)
            yield process
        finally:
            process.kill()


@pytest.fixture
def tools(monkeypatch):
    """Lets a test import the Python tools."""
    monkeypatch.setattr(sys, "path", [str(ROOT / "tools"), *sys.path])
    monkeypatch.setenv("PATH", str(BIN), prepend=os.pathsep)


@pytest.fixture
def draw(monkeypatch, tools):
    """Draws as squall-plot does, and returns the picture."""
    from squall_tools.plot import __main__ as plot

    def picture(*words):
        monkeypatch.setattr(sys, "argv", ["squall-plot", *words])
        args = plot.parse()
        drawn = plot.picture_of(args)
        drawn.draw(args.record, Path("p.png"))
        return drawn

    return picture


def command_of(script):
    line = re.search(r"^program=.*", Path(script).read_text(), re.M)[0]
    shown = subprocess.check_output(["bash", "-c", line + '; printf "%s\\0" "${program[@]}"'])
    return shown.decode().split("\0")[:-1]


def fake(name, script):
    """An environment in which this shell script stands in for a program."""
    Path("fakes").mkdir(exist_ok=True)
    Path("fakes", name).write_text(f"#!/bin/sh\n{script}\n")
    Path("fakes", name).chmod(0o755)
    return {**os.environ, "PATH": f"{Path('fakes').resolve()}:{os.environ['PATH']}"}


def notes(report, kind):
    """What a run has said that it assumed, or that it ignored."""
    return "\n".join(each["note"] for each in report.get("inputs", []) if each["kind"] == kind)


def snapshot():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def checks(report):
    return {check["name"]: check for check in report["checks"]}


def failed_checks(report):
    return {c["name"] for c in report["checks"] if not c["passed"] and not c.get("skipped")}


def named_ranks(report):
    return [suspect["rank"] for suspect in report["suspects"]]
