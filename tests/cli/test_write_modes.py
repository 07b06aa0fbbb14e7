"""Files that are written beside the steps, against those that are written in turn."""

import re
from pathlib import Path

import netCDF4
import pytest
from conftest import WRITE_MODES

FILES = ["--output", "o.nc", "--checkpoint", "c.nc"]
OFTEN = ["--output-every", 6, "--checkpoint-every", 9, "--series-every", 2, "--time", 30]
STORM = ["storm", "--nx", 16, "--ny", 12, "--nz", 8, "--dt", 1]
RUNS = {
    "weather": ["weather", "--nx", 120],
    "single": ["weather", "--nx", 120, "--precision", "single", "--output-precision", "single"],
    "storm": STORM,
    "some": [*STORM, "--variables", "wwnd,qr", "--output-precision", "single"],
}


def stored(name):
    """The bytes of a file, but for the times and the command lines in its history."""
    with netCDF4.Dataset(name) as data:
        history = getattr(data, "history", "").encode()
    content = Path(name).read_bytes()
    return content.replace(history, bytes(len(history))) if history else content


@pytest.mark.parametrize(
    ("run", "ranks"), [*((run, 1) for run in RUNS), ("weather", 3), ("storm", 4)]
)
def test_both_modes_write_the_same_bytes(squall, run, ranks):
    written = []
    for mode in WRITE_MODES:
        Path("d.toml").write_text(f'write-mode = "{mode}"')
        squall.run(*RUNS[run], "d.toml", *FILES, *OFTEN, ranks=ranks)
        written.append({path.name: stored(path) for path in Path().glob("*.nc")})
        for name in written[-1]:
            Path(name).unlink()
    assert len(written[0]) == 3 and written[0] == written[1]


def test_a_large_checkpoint_replaces_the_one_before(squall):
    flags = ["weather", "--nx", 1200, "--checkpoint", "c.nc", "--checkpoint-every", 0.05]
    squall.run(*flags, "--steps", 4)
    assert [path.name for path in Path().iterdir()] == ["c.nc"]
    assert Path("c.nc").stat().st_size > 1 << 24
    resumed = squall.report(*flags, "--steps", 5, "--restart", "c.nc")
    assert resumed["digest"] == squall.report(*flags[:3], "--steps", 5)["digest"]


@pytest.mark.parametrize("run", RUNS)
def test_a_description_counts_the_snapshots(squall, run):
    def memory(*flags):
        return squall.describe(*RUNS[run], *FILES, *OFTEN, *flags)["memory"]

    beside, in_turn = memory(), memory("--write-mode", "in-turn")
    snapshots = beside["snapshot_bytes_a_rank"]
    assert in_turn["snapshot_bytes_a_rank"] == 0
    assert beside["bytes_a_rank"] - in_turn["bytes_a_rank"] == pytest.approx(snapshots, abs=1)

    squall.run(*RUNS[run], *FILES, *OFTEN)
    with netCDF4.Dataset("o.nc") as output, netCDF4.Dataset("c.nc") as state:
        fields = [v[0] for v in output.variables.values() if v.ndim > 2]
        fields += [v[:] for v in state.variables.values()]
    needed = sum(field.nbytes for field in fields)
    assert needed <= snapshots <= 1.5 * needed


def test_an_unknown_mode_is_refused(squall):
    message = squall.harmless_refusal("weather", *FILES, "--write-mode", "later")
    assert re.search("beside.*in-turn", message)
