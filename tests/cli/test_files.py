"""Ordinary paths and ordinary accidents, none of which may cost the user a file."""

import os
import resource
import shutil
import subprocess
from pathlib import Path

import netCDF4
import pytest
from conftest import ROOT, WRITE_MODES, running, snapshot

W = ["weather", "--nx", 40, "--nz", 20]
both_rank_counts = pytest.mark.parametrize("ranks", [1, 2])


@both_rank_counts
def test_a_size_limit_on_one_rank_leaves_no_output(squall, ranks):
    *launcher, program = squall.command("spmv", ranks=ranks)
    limit = '[ "${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-0}}" != 0 ] || ulimit -f 4200; exec "$@"'
    flags = ["--generate", "stencil7:90", "--repeats", "1", "--output", "y.nc"]
    done = subprocess.run(
        [*launcher, "bash", "-c", limit, "-", program, *flags],
        # MPI's own files must fit under the limit.
        env={**os.environ, "PMIX_MCA_gds": "hash", "OMPI_MCA_btl_sm_segment_size": "4194304"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "y.nc" in done.stderr and "ulimit -f" in done.stderr
    assert os.listdir() == []


@pytest.mark.parametrize("mode", WRITE_MODES)
def test_a_run_whose_output_fails_still_writes_its_checkpoint(squall, mode):
    flags = ["--nx", 400, "--steps", 40]
    files = [
        "--output-every",
        0.1,
        "--output",
        "o.nc",
        "--checkpoint",
        "c.nc",
        "--write-mode",
        mode,
    ]
    message = squall.refusal(
        "weather",
        *flags,
        *files,
        env={**os.environ, "PMIX_MCA_gds": "hash"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (7500 << 10,) * 2),
    )
    assert "o.nc" in message and "c.nc holds step 2" in message
    assert len(netCDF4.Dataset("o.nc")["t"]) == 2
    resumed = squall.report("weather", *flags, "--restart", "c.nc")
    assert resumed["digest"] == squall.report("weather", *flags)["digest"]


@pytest.mark.parametrize("flag", ["--output", "--checkpoint", "--report"])
def test_a_disk_that_is_really_full_is_named(squall, flag):
    fill = "mount -t tmpfs -o size=64k none disk && { cat /dev/zero >disk/all 2>/dev/null; true; }"
    Path("disk").mkdir()
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    if not shutil.which("unshare") or subprocess.call([*private, fill]) != 0:
        pytest.skip("this machine does not allow a private mount")
    command = squall.command(*W, "--steps", 2, flag, "disk/f")
    done = subprocess.run(
        [*private, fill + '; "$@"', "-", *command], capture_output=True, text=True
    )
    assert done.returncode == 1 and "disk/f" in done.stderr and "o space left" in done.stderr
    assert done.stdout == ""


def test_standard_output_that_is_lost_fails_the_run(squall):
    with open("/dev/full", "w") as full:
        done = subprocess.run(squall.command(*W, "--steps", 1), stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1 and b"standard output" in done.stderr


@both_rank_counts
def test_only_a_rerun_that_passes_removes_the_earlier_output(squall, ranks):
    good = [*W, "--steps", 20, "--output", "run.nc"]
    squall.run(*good)
    first = Path("run.nc").read_bytes()
    for kept in ("run.nc.earlier", "run.nc.earlier-2"):
        assert kept in squall.run(*good, "--cfl", 50, code=2, ranks=ranks).stderr
    squall.run(*good, ranks=ranks)
    assert sorted(os.listdir()) == ["run.nc", "run.nc.earlier", "run.nc.earlier-2"]
    assert Path("run.nc.earlier").read_bytes() == first


@pytest.mark.parametrize("flag", ["--output", "--checkpoint", "--report"])
def test_a_second_run_on_one_file_is_refused_until_the_first_has_died(squall, flag):
    Path("link").symlink_to("f")
    first = squall.command(*W, "--cfl", 1e-5, "--steps", 10**9, flag, "f")
    with running(first, until=".f.squall-lock"):
        for ranks in (1, 2):
            message = squall.refusal(*W, "--steps", 1, flag, "link", ranks=ranks)
            assert "link: another run is writing it" in message
        assert "another run" in squall.refusal("accept", "--report", "f")
        assert flag == "--output" or not Path("f").exists()
    squall.run(*W, "--steps", 1, flag, "f")
    assert not Path(".f.squall-lock").exists()


@both_rank_counts
def test_links_are_followed_and_modes_are_kept(squall, ranks):
    Path("elsewhere").mkdir()
    names = ("o.nc", "c.nc", "r.json", "p.png")
    for name in names:
        Path(f"step-{name}").symlink_to(f"elsewhere/{name}")
        Path(name).symlink_to(f"step-{name}")
    for _ in range(2):
        files = ["--output", "o.nc", "--checkpoint", "c.nc", "--report", "r.json"]
        squall.run(*W, "--steps", 2, *files, ranks=ranks)
        squall.run("plot", "o.nc", "--output", "p.png")
        modes = {os.stat(f"elsewhere/{name}").st_mode & 0o777 for name in names}
        for name in names:
            Path(name).chmod(0o600)
    assert modes == {0o600} and all(Path(name).is_symlink() for name in names)


@both_rank_counts
@pytest.mark.parametrize(
    ("folder", "name"),
    [("12:30", "a"), (".", "ufs:a b%s"), ("d" * 150 + "/" + "e" * 150, "a"), (".", "n" * 253)],
    ids=["colon in the folder", "colon in the name", "long path", "long name"],
)
def test_any_legal_path_works(squall, monkeypatch, ranks, folder, name):
    Path(folder).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(folder)
    output, state, report = (Path(name + end).absolute() for end in (".o", ".c", ".r"))
    files = ["--output", output, "--checkpoint", state.name, "--report", report]
    squall.run(*W, "--steps", 2, *files, ranks=ranks)
    squall.run(*W, "--steps", 4, *files, "--restart", state.name, ranks=ranks)
    squall.run("squaresum", "--input", output, "--variable", "t", "--repeats", 1, ranks=ranks)
    assert sorted(Path.cwd().iterdir()) == [state, output, report]
    assert len(netCDF4.Dataset(output)["t"]) == 3


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--output", "n" * 256], "too long"),
        (["--report", "loop"], "symbolic links"),
        (["--checkpoint", "astray"], "No such file"),
        (["--checkpoint", "new/"], "it is a folder"),
        (["--output", "a.nc", "--checkpoint", "a.nc.partial"], "same file"),
    ],
)
def test_a_path_that_cannot_work_is_refused_before_the_run(squall, flags, cause):
    Path("loop").symlink_to("loop")
    Path("astray").symlink_to("none/c.nc")
    assert cause in squall.refusal(*W, "--steps", 10**9, *flags, ranks=2)
    assert sorted(os.listdir()) == ["astray", "loop"]


def test_a_tool_does_not_take_the_first_of_a_pattern_for_its_output(squall):
    for name in ("a.json", "b.json", "c"):
        shutil.copy(ROOT / "tests/stored/accept-1.json", name)
    shutil.copy(ROOT / "tests/stored/output-1.nc", "a.png")
    before = snapshot()
    for first in ("a.json", "c"):
        message = squall.refusal("plot", "--portability", "--csv", first, "b.json")
        assert f"{first} would be overwritten, but it is a report" in message
        assert "is a report" in squall.refusal("report", "merge", "--html", first, "b.json")
    assert "a NetCDF file" in squall.refusal(
        "plot", "-o", "a.png", ROOT / "tests/stored/output-1.nc"
    )
    assert snapshot() == before
