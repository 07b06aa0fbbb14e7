"""No file is replaced for good by one of another kind, whichever flag writes it."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import BIN, FULL_SIZE, ROOT, Squall, running
from inputs import SOUNDING, TINY_STORM, write_text

WEATHER = "weather --nx 24 --nz 12 --steps 1"
STORM = "storm {0}/deck --steps 1"
ACCEPT = "accept --memory-share 0.001"
# Each writes the file that comes after it. {0} is the folder that has one file of each kind.
WRITERS = {
    "weather output": f"{WEATHER} --output",
    "weather checkpoint": f"{WEATHER} --checkpoint",
    "weather report": f"{WEATHER} --report",
    "storm output": f"{STORM} --output",
    "storm checkpoint": f"{STORM} --checkpoint",
    "sum": "squaresum --n 10 --repeats 1 --output",
    "product": "spmv --generate stencil7:3 --repeats 1 --output",
    "picture": "plot {0}/weather_output --output",
    "table": "report table {0}/weather_report --csv",
    "fleet page": "report merge {0}/acceptance_report --html",
    "node list": "report merge {0}/acceptance_report --nodes n1,n2 --untested",
    "contract": "report contract {0}/acceptance_report --output",
}
# One run of acceptance takes seconds, so it writes all of these at once.
OF_ACCEPTANCE = {
    "acceptance report": "--report",
    "baseline": "--save-baseline",
    "junit": "--junit",
    "page": "--html",
    "metrics": "--metrics",
    "node check": "--nodecheck",
}
INPUTS = {"deck": TINY_STORM, "sounding": SOUNDING, "script": "#!/bin/sh\nsrun true\n"}
KINDS = [*INPUTS, *OF_ACCEPTANCE, *WRITERS]


def name_of(kind):
    return kind.replace(" ", "_")


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    for kind, text in INPUTS.items():
        write_text(folder / kind, text)
    files = [word for kind, flag in OF_ACCEPTANCE.items() for word in (flag, name_of(kind))]
    Squall().run(*ACCEPT.split(), *files, cwd=folder)
    for kind, command in WRITERS.items():
        Squall().run(*command.format(folder).split(), "new.png", cwd=folder)
        (folder / "new.png").rename(folder / name_of(kind))
    return folder


def write_over(samples, kinds, words):
    """Runs a command over a copy of each kind. Returns whether each copy is still there."""
    for name, kind in kinds.items():
        shutil.copy(samples / name_of(kind), name)
    command = Squall().command(*words)
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 or "would be overwritten" in done.stderr, done.stderr
    found = {}
    for name, kind in kinds.items():
        original = (samples / name_of(kind)).read_bytes()
        copies = {path: path.read_bytes() for path in Path().glob(f"{name}*")}
        kept = [path for path, content in copies.items() if content == original]
        assert all(str(path) in done.stdout + done.stderr for path in kept if path != Path(name))
        found[name] = bool(kept), len(copies)
        for path in copies:
            path.unlink()
    return found


@pytest.mark.parametrize("writer", WRITERS)
def test_each_flag_keeps_every_other_kind(squall, samples, writer):
    words = [*WRITERS[writer].format(samples).split(), "new.png"]
    for kind in KINDS:
        is_there, copies = write_over(samples, {"new.png": kind}, words)["new.png"]
        if kind != writer:
            assert is_there, kind
        elif "checkpoint" not in kind:  # Only a run that continues a checkpoint replaces it.
            assert copies == 1


def test_each_flag_of_acceptance_keeps_every_other_kind(squall, samples):
    own = list(OF_ACCEPTANCE)
    words = [word for kind, flag in OF_ACCEPTANCE.items() for word in (flag, f"{name_of(kind)}.x")]
    for shift in range(0, len(KINDS), 1 if FULL_SIZE else 3):  # Each kind still meets two flags.
        kinds = {f"{name_of(k)}.x": KINDS[(KINDS.index(k) + shift) % len(KINDS)] for k in own}
        found = write_over(samples, kinds, [*ACCEPT.split(), *words])
        for is_there, copies in found.values():
            assert (is_there and copies == 2) if shift else copies == 1


def test_a_stored_output_and_report_are_of_the_kinds_of_new_ones(squall):
    shutil.copy(ROOT / "tests/stored/storm-output-1.nc", "o.nc")
    shutil.copy(ROOT / "tests/stored/weather-1.json", "r.json")
    squall.run("storm", write_text("deck", TINY_STORM), "--output", "o.nc")
    squall.run(*WEATHER.split(), "--report", "r.json")
    assert sorted(os.listdir()) == ["deck", "o.nc", "r.json"]


def test_a_series_keeps_a_script_that_was_edited(squall):
    series = ["job", "--site", "slurm", "--strong", "1,2", "--", BIN / "squall-weather"]
    squall.run(*series)
    script = Path("squall-strong-2.sh")
    edited = script.read_text() + "echo mine\n"
    script.write_text(edited)
    assert "kept as squall-strong-2.sh.earlier" in squall.run(*series).stderr
    squall.run(*series)
    assert [path.read_text() for path in Path().glob("*.earlier*")] == [edited]


@pytest.mark.parametrize("missing", ["flock", "all"])
def test_without_flock_another_lock_holds_or_the_run_says_so(squall, missing):
    if not (library := os.environ.get("SQUALL_FAILING_WRITES")):
        pytest.skip("CTest names the library that fails locks")
    prefix = ["env", f"LD_PRELOAD={library}", f"SQUALL_FAIL_LOCKS={missing}"]
    run = [*prefix, *squall.command("weather", "--nx", 24, "--output", "o.nc")]
    with running([*run, "--steps", "1e9"], until="o.nc"):
        second = subprocess.run([*run, "--steps", "1"], capture_output=True, text=True)
    cause = "another run is writing it" if missing == "flock" else "o.nc cannot be locked"
    assert cause in second.stderr and second.returncode == (missing == "flock")
