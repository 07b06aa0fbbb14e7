"""Walks each program's table of settings. None may be taken and then have no effect."""

import json
import subprocess
from pathlib import Path

import pytest
from conftest import BIN, ROOT, notes
from inputs import SOUNDING, WARM, write_fields, write_text

SHARED = {"report": "r.json", "gpu-aware": "off", "loopback": True, "quiet": True}
SHARED |= {"transport": "nccl"}
MINI_APP = SHARED | {"kernels": "reference", "output": "o.nc"}
LOOP = (
    {"time": 17, "steps": 7, "wall-time": 1e-9, "repeats": 2, "digest": "0" * 16}
    | {"output-every": 5, "series-every": 5, "variables": "theta", "output-precision": "single"}
    | {"start-date": "2020-06-01", "checkpoint": "n.nc", "checkpoint-every": 5}
    | {"write-mode": "in-turn"}
)
PROBLEM = {
    "case": "collision",
    "nx": 26,
    "nz": 14,
    "length": 18000,
    "height": 9000,
    "theta": 290,
    "buoyancy-frequency": 0.01,
    "sounding": "s",
    "wind": 7,
    "bubble": "2,9000,3000,2000,2000",
    "bubble-kind": "temperature",
    "bubble-keeps": "pressure",
    "updraft": 0.1,
    "inflow": 40,
    "viscosity": 50,
    "hyperviscosity": 0.1,
    "damping-rate": 0.01,
    "walls": "linear",
    "faces": "sixth",
    "cfl": 1,
    "precision": "single",
}
# A value for each setting, which differs from its default and from that in any run below.
CHANGES = {
    "weather": MINI_APP
    | PROBLEM
    | LOOP
    | {"initial": "i.nc", "initial-record": 0, "benchmark": "straka"}
    | {"restart": "c.nc", "branch": "c.nc"},
    "storm": MINI_APP
    | {"case": "thermal", "nx": 9, "ny": 7, "nz": 9, "length": 9000, "width": 7000, "height": 6000}
    | {"sounding": "s", "wind": "3,4", "bubble": "2,4000,3000,2000,3000,3000,2000", "viscosity": 50}
    | {"damping": 0.1, "dt": 1, "sound-steps": 20, "restart": "storm.nc", "branch": "storm.nc"}
    | {"microphysics": "ice", "turbulence": "smagorinsky", "precision": "single"}
    | {"noise": 0.1, "seed": 3, "parcels": 9, "parcel-box": "0,900,0,900,0,900"}
    | {"parcel-output": "p.nc"}
    | LOOP,
    "squaresum": MINI_APP
    | {"n": 77, "data": "random", "seed": 3, "input": "i.nc", "variable": "uwnd", "raw": True}
    | {"repeats": 2},
    "spmv": MINI_APP
    | {"matrix": ROOT / "inputs/laplacian.mtx", "generate": "mesh:4", "seed": 3, "solve": "cg"}
    | {"tolerance": 0.01, "max-iterations": 2, "repeats": 2, "preconditioner": "gauss-seidel"},
    "hpcg": MINI_APP
    | {"nx": 24, "ny": 24, "nz": 24, "memory-share": 1e-9, "npx": 2, "npy": 2, "npz": 2}
    | {"dat": "two-ranks.dat", "inject": "unsymmetric", "rt": 0.01, "result": "r.txt"},
    "suite": SHARED | {"size": "medium", "repeats": 2, "scaling": "strong", "skip-output": True},
    "accept": SHARED
    | {"level": "full", "duration": 0.1, "baseline": ROOT / "tests/stored/baseline-1.json"}
    | {"memory-share": 0.001, "tolerance": 9, "link-tolerance": 40, "watchdog": 200}
    | {"allow-shared": True, "inject": "flip:0", "save-baseline": "b.json", "junit": "j.xml"}
    | {"contract": ROOT / "inputs/example-contract.toml"}
    | {
        "html": "p.html",
        "metrics": "m.txt",
        "nodecheck": "n.txt",
        "workload": BIN / "squall-squaresum",
    },
}
STORM = {"nx": 8, "ny": 6, "nz": 8, "length": 8000, "width": 6000, "height": 5000}
# The runs in which each setting is changed. Most give a setting that could override others.
RUNS = {
    "plain": ("weather", {"nx": 24, "time": 30}),
    "by steps": ("weather", {"nx": 24, "steps": 11, "damping-rate": 0.02}),
    "sounding": ("weather", {"nx": 24, "time": 30, "sounding": "other", "hyperviscosity": 0.07}),
    "no bubble": ("weather", {"nx": 24, "time": 30, "case": "gravity-waves"}),
    "initial": ("weather", {"time": 30, "initial": "history.nc"}),
    "restart": ("weather", {"time": 30, "restart": "earlier.nc"}),
    "branch": ("weather", {"time": 30, "branch": "earlier.nc"}),
    "storm": ("storm", STORM | {"time": 60, "bubble": "8,3000,3000,1400,2000,2000,1400"}),
    "parcels": ("storm", STORM | {"time": 60, "noise": 2, "parcels": 5}),
    "index": ("squaresum", {"n": 1000, "repeats": 1}),
    "wide": ("squaresum", {"n": 1000, "data": "wide", "repeats": 1}),
    "input": ("squaresum", {"input": "packed.nc", "variable": "theta", "repeats": 1}),
    "product": ("spmv", {"generate": "stencil7:5", "repeats": 1}),
    "file": ("spmv", {"matrix": "a.mtx", "repeats": 1}),
    "solve": ("spmv", {"generate": "poisson7:6", "solve": "cg", "repeats": 1}),
    "hpcg": ("hpcg", {"nx": 16, "ny": 16, "nz": 32}),
}


def flags_of(settings):
    return [f"--{key}" if value is True else f"--{key}={value}" for key, value in settings.items()]


def outcome(squall, app, settings):
    """The answer and the checks of a run, or None if it is refused."""
    command = squall.command(app, *flags_of({"report": "report.json"} | settings))
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode == 1:
        assert done.stderr.startswith(f"squall-{app}: "), done.stderr
        return None
    report = json.loads(Path(settings.get("report", "report.json")).read_text())
    checks = [(check["name"], check["passed"]) for check in report["checks"]]
    return {"answer": report["digest"], "checks": checks, "report": report}


def write_inputs(squall):
    squall.run("storm", *flags_of(STORM), "--steps", 2, "--wind=1,1", "--checkpoint", "storm.nc")
    write_text("s", SOUNDING)
    write_text("other", SOUNDING.replace("305", "303"))
    write_text("a.mtx", "%%MatrixMarket matrix array real general\n2 2\n4\n1\n1\n3\n")
    write_text("two-ranks.dat", "HPCG\n\n16 16 16\n0\n2 1 1\n")
    write_fields("i.nc")
    write_fields("history.nc", theta=("t z x", [WARM, WARM / 2], {}))
    write_fields("packed.nc", theta=("z x", 3 * WARM, {"scale_factor": 2.0}))
    squall.run("weather", "--nx", 24, "--steps", 2, "--checkpoint", "earlier.nc")
    squall.run("weather", "--nx", 24, "--steps", 2, "--wind", 1, "--checkpoint", "c.nc")


def table_of(squall, app):
    table = {option["name"]: option["effect"] for option in squall.describe(app)["options"]}
    assert set(table) == set(CHANGES[app])
    return table


@pytest.mark.parametrize("run", RUNS)
def test_a_setting_has_the_effect_that_its_table_says_or_is_refused(squall, run):
    app, base = RUNS[run]
    write_inputs(squall)
    usual = outcome(squall, app, base)
    assert usual is not None
    is_first = run == next(name for name in RUNS if RUNS[name][0] == app)
    for key, effect in table_of(squall, app).items():
        if base.get(key) == CHANGES[app][key] or (effect != "answer" and not is_first):
            continue
        changed = outcome(squall, app, base | {key: CHANGES[app][key]})
        if changed is None:
            continue
        if key == "kernels":  # Variants may well round alike.
            assert changed["report"]["problem"][key] != usual["report"]["problem"][key]
        elif key == "case" and "initial" in base:
            assert "which the initial file replaces" in notes(changed["report"], "ignored")
        else:
            assert (changed["answer"] != usual["answer"]) == (effect == "answer"), key
            assert effect == "answer" or (changed["checks"] != usual["checks"]) == (
                effect == "checks"
            ), key


@pytest.mark.parametrize("app", ["suite", "accept"])
def test_a_setting_of_a_driver_reaches_its_run(squall, app):
    """Their runs are long, and their own tests show what each setting does there."""
    usual = squall.describe(app)
    for key in table_of(squall, app):
        changed = squall.describe(app, *flags_of({key: CHANGES[app][key]}))
        assert changed["settings"][key] != usual["settings"][key], key


@pytest.mark.parametrize(
    ("app", "deck", "flags"),
    [
        ("weather", "nx = 12\nsteps = 2", ["--time", 9]),
        ("weather", "nx = 12\ntime = 9\ndamping-rate = 0.01", ["--hyperviscosity", 0.1]),
        ("weather", "nx = 12\ntime = 9\ntheta = 280", ["--sounding", "s"]),
        ("spmv", "repeats = 1\nmatrix = 'none.mtx'", ["--generate", "stencil7:4"]),
    ],
)
def test_a_decks_setting_that_a_flag_overrides_is_said_to_be_ignored(squall, app, deck, flags):
    write_text("s", SOUNDING)
    report = squall.report(app, write_text("d.toml", deck), *flags)
    assert deck.splitlines()[-1].split()[0] in notes(report, "ignored")


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize(
    ("deck", "cause"),
    [("", "is empty"), ("# nx = 9\n", "is empty"), ("a." * 100_000 + "a = 1", "dots")],
    ids=["empty", "comments", "deep"],
)
def test_a_deck_that_says_nothing_or_is_nested_without_end_is_refused(squall, deck, cause, ranks):
    assert cause in squall.harmless_refusal("weather", write_text("d.toml", deck), ranks=ranks)
