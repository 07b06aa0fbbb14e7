"""Each write of each program goes wrong in turn. No run may pass, and no file may be half new."""

import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import netCDF4
import pytest
from conftest import FULL_SIZE, ROOT

LIBRARY = os.environ.get("SQUALL_FAILING_WRITES")
pytestmark = pytest.mark.skipif(not LIBRARY, reason="CTest names the library that fails writes")

WEATHER = "--nx 24 --output-every 2 --checkpoint-every 4 --output o.nc --checkpoint c.nc"
REPORT = ROOT / "tests/stored/accept-1.json"
RUNS = {
    "weather": f"weather {WEATHER} --steps 2 --report r.json --write-mode beside",
    "restart": f"weather {WEATHER} --steps 3 --restart c.nc",
    "in turn": f"weather {WEATHER} --steps 2 --write-mode in-turn",
    "squaresum": "squaresum --n 10 --repeats 1 --output o.nc --report r.json",
    "spmv": "spmv --generate stencil7:9 --repeats 1 --output o.nc --report r.json",
    "hpcg": "hpcg --nx 16 --result r.txt",
    "accept": "accept --allow-shared --report r.json",
    "plot": "plot field.nc --output p.png",
    "table": "plot --portability weather.json --csv p.csv",
    "report": "report merge accept.json --html p.html --untested n.txt --nodes a,b",
}
SLOW = ("accept", "plot", "table")


def content(path):
    """What a file says, less what differs from run to run. Unfinished records do not count."""
    if path.suffix == ".json":
        return {json.loads(path.read_text())["app"]}
    if path.suffix == ".html":
        return {path.read_bytes()[-8:]}
    if path.suffix != ".nc":
        return {path.read_bytes()}
    with netCDF4.Dataset(path) as data:
        data.set_auto_mask(False)
        if "t" not in data.variables:
            return {(name, v[...].tobytes()) for name, v in data.variables.items()}
        records = [n for n, t in enumerate(data["t"][:]) if t > 0 or t == n == 0]
        return {
            b"".join(v[n].tobytes() for v in data.variables.values() if "t" in v.dimensions)
            for n in records
        }


def prepare(squall, run):
    """The inputs, and an older self of each output."""
    squall.run(
        "weather",
        *WEATHER.split(),
        "--steps",
        1,
        "--report",
        "weather.json",
        *([] if run == "restart" else ["--wind", 1]),
    )
    shutil.copy("o.nc", "field.nc")
    shutil.copy(REPORT, "accept.json")
    Path("r.json").write_text('{"app": "older"}')
    for name in ("p.png", "p.csv", "p.html", "n.txt"):
        Path(name).write_text("older")
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("how", ["limit", "full", "kill", "silent"])
@pytest.mark.parametrize(
    ("run", "ranks"), [*((run, 1) for run in RUNS), ("weather", 2), ("in turn", 2), ("spmv", 2)]
)
def test_a_write_that_goes_wrong_is_noticed_and_harms_nothing(squall, run, ranks, how):
    if how == "silent" and ".nc" not in RUNS[run].replace("field.nc", ""):
        pytest.skip("only MPI-IO loses a write without a word")
    if (
        not FULL_SIZE
        and (run in SLOW or ranks > 1)
        and how != ("kill" if run == "plot" else "full")
    ):
        pytest.skip("the slow programs meet the other faults with SQUALL_FULL_SIZE=1")
    old = prepare(squall, run)

    def attempt(number):
        for path in Path().iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        for path, stored in old.items():
            path.write_bytes(stored)
        command = squall.command(*RUNS[run].split(), ranks=ranks)
        place = command.index(str(squall.folder / f"squall-{RUNS[run].split()[0]}"))
        fault = [f"LD_PRELOAD={LIBRARY}", f"SQUALL_FAIL_HOW={how}", f"SQUALL_FAIL_AT={number}"]
        command[place:place] = ["env", *fault]
        return subprocess.run(command, capture_output=True, text=True, timeout=100)

    healthy = attempt(0)
    assert healthy.returncode == 0, healthy.stderr
    whole = {path: content(path) for path in old}
    numbers = range(1, 1 + max(map(int, re.findall(r"\[writes: (\d+)\]", healthy.stderr))))
    most = len(numbers) if FULL_SIZE else 1 if run in SLOW or ranks > 1 else 5
    for number in random.Random(run + how).sample(numbers, min(most, len(numbers))):
        done = attempt(number)
        case = f"write {number} of {len(numbers)}: {done.stderr}"
        if done.returncode == 0:
            # A write may be lost without harm if a later one replaces it.
            assert how == "silent" or run == "accept" or "mca_fbtl" in done.stderr, case
            assert {path: content(path) for path in old} == whole, case
        elif how != "kill":
            assert done.returncode == 1 and re.search(r"\w\.(nc|json|png|csv|html|txt)", case), case
        kept = {path.read_bytes() for path in Path().glob("*.earlier")}
        for path, stored in old.items():
            if not path.exists():
                assert (run == "accept" or path.name == "r.json") and stored in kept, case
            elif path.read_bytes() != stored and path.name != "c.nc":
                assert content(path) <= whole[path] and content(path), case
        if run in ("weather", "in turn") and Path("o.nc").read_bytes() != old[Path("o.nc")]:
            assert content(Path("o.nc")) == whole[Path("o.nc")] or old[Path("o.nc")] in kept, case
        if Path("c.nc").read_bytes() != old[Path("c.nc")]:
            squall.run("weather", "--nx", 24, "--steps", 3, "--restart", "c.nc")
