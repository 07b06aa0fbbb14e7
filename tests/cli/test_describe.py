"""--describe refuses before the queue what a run would refuse after it."""

import json
import os
import random
import re
import subprocess
from pathlib import Path

import pytest
from conftest import BIN, ROOT, fake
from inputs import SOUNDING, TINY_STORM, write_fields, write_text

WEATHER = ["weather", "--nx", 24, "--nz", 12]
BANNER = "%%MatrixMarket matrix coordinate real general\n"
# Open MPI and MPICH both fail to start with these.
NO_MPI = {"OMPI_MCA_pml": "none-such", "MPIR_CVAR_CH4_NETMOD": "none-such"}
needs_netcdf_c = pytest.mark.skipif(
    os.environ.get("SQUALL_NETCDF4") == "FALSE", reason="it needs netCDF-C"
)


@pytest.fixture
def files(squall):
    write_text("tiny.toml", TINY_STORM)
    write_text("good.txt", SOUNDING + "22000 480 0 12 4\n")
    write_text("bad.txt", SOUNDING.replace("305", "23"))
    write_text("short.mtx", BANNER + "2 2 3\n1 1 4\n")
    write_text("skew.mtx", BANNER + "2 2 3\n1 1 4\n2 2 4\n1 2 1\n")
    write_text("huge.mtx", BANNER + "3000000000 3000000000 1\n1 1 4\n")
    write_text("contract.toml", "[node]\ngpus = 'four'\n")
    write_fields("fields.nc")
    squall.run(*WEATHER, "--steps", 3, "--checkpoint", "w.nc")
    squall.run("storm", "tiny.toml", "--checkpoint", "s.nc")
    Path("cut.nc").write_bytes(Path("s.nc").read_bytes()[:-9000])
    return squall


@needs_netcdf_c
def test_it_reads_every_kind_of_input_without_mpi(files):
    env = os.environ | NO_MPI
    assert subprocess.run(files.command("squaresum"), env=env, capture_output=True).returncode != 0
    for command, key, value in [
        (["storm", "tiny.toml", "--sounding", "good.txt"], "nx", 8),
        (["storm", "--restart", "s.nc", "--time", 200], "ny", 8),
        (["weather", "--branch", "w.nc", "--viscosity", 9], "nz", 12),
        (["weather", "--initial", "fields.nc"], "nx", 24),
        (["squaresum", "--input", "fields.nc", "--variable", "theta"], "variable", "theta"),
        (["spmv", "--matrix", ROOT / "inputs/laplacian.mtx", "--solve", "cg"], "solve", "cg"),
        (["accept", "--contract", ROOT / "inputs/example-contract.toml"], "level", "quick"),
        (["accept", "--baseline", ROOT / "tests/stored/baseline-1.json"], "level", "quick"),
    ]:
        answer = files.describe(*command, env=env)
        assert (answer["settings"][key], answer["unchecked"]) == (value, [])
    series = ["--site", "slurm", "--strong", "1,2", "--", BIN / "squall-storm"]
    files.run("job", *series, "--sounding", "good.txt", env=env)
    assert Path("squall-strong-2.sh").exists()


REFUSED = [
    ("storm tiny.toml", 5, "too small for 5 ranks"),
    ("weather --nx 24 --nz 12", 9, "too small for 9 ranks"),
    ("weather --nx 4", 1, "too small for any"),
    ("weather --faces sixth --kernels tuned", 1, "no sixth-order faces"),
    ("weather --output a.nc --checkpoint ./a.nc", 1, "the same file"),
    ("weather --restart w.nc --nx 30", 1, "nx=24"),
    ("weather --restart w.nc --steps 2", 1, "past the end"),
    ("weather --restart w.nc --viscosity 5", 1, "use --branch"),
    ("weather --restart s.nc", 1, "not a checkpoint of squall-weather"),
    ("weather --initial fields.nc --initial-record 3", 1, "no record 3"),
    ("storm --restart s.nc --time 200", 5, "too small for 5 ranks"),
    ("storm --branch s.nc --nx 9", 1, "nx=8"),
    ("storm --restart cut.nc", 1, "truncated"),
    ("storm --sounding bad.txt", 1, "bad.txt:3: theta"),
    ("squaresum --input fields.nc --variable rain", 1, 'no variable "rain"'),
    ("spmv --matrix short.mtx", 1, "ends after 1 of the 3"),
    ("spmv --matrix skew.mtx --solve cg", 1, "not symmetric"),
    ("spmv --generate mesh:4 --solve cg", 1, "not symmetric"),
    ("accept --inject flip:2 --allow-shared", 2, "the last rank is 1"),
    ("accept --contract contract.toml", 1, "gpus"),
    ("accept --baseline good.txt", 1, "damaged"),
]


@needs_netcdf_c
def test_it_refuses_with_the_words_of_the_run(files):
    for command, ranks, cause in REFUSED:
        words = command.split()
        assert cause in files.harmless_refusal(*words, f"--describe={ranks}"), command
        assert cause in files.refusal(*words, ranks=ranks), command


def test_it_judges_the_ranks_of_jobs_too_large_to_try(files):
    assert "too small for 17" in files.refusal("suite", "--scaling", "strong", "--describe=17")
    assert "use more ranks" in files.refusal("spmv", "--matrix", "huge.mtx", "--describe=2")
    assert "use more ranks" in files.refusal("spmv", "--generate", "poisson7:2000", "--describe=4")
    assert files.describe("spmv", "--matrix", "huge.mtx")["unchecked"] == ["matrix"]
    assert "too small" in files.refusal("storm", "--describe=999999937")


def test_it_agrees_with_the_rule_for_blocks_on_random_grids(squall):
    draw = random.Random(33)
    for _ in range(40):
        nx, ny, ranks = draw.randint(2, 30), draw.randint(1, 30), draw.randint(1, 24)
        fits = any(
            ranks % n == 0 and all(p == 1 or c // p >= 4 for c, p in ((nx, n), (ny, ranks // n)))
            for n in range(1, ranks + 1)
        )
        squall.run("storm", "--nx", nx, "--ny", ny, f"--describe={ranks}", code=0 if fits else 1)


@pytest.mark.parametrize(
    "command",
    [
        "storm --nx 1e6 --ny 1e6 --length 1e9 --width 1e9 --output nowhere/s.nc",
        "storm --restart later.nc --dt 100 --viscosity 5",
        "storm --sounding later.txt --height 30000",
        "weather --branch later.nc --nz 3",
        "accept --contract later.toml --baseline later.json",
        "spmv --matrix later.mtx --solve cg",
    ],
)
def test_it_judges_neither_this_host_nor_a_file_that_is_yet_to_be_written(squall, command):
    unchecked = squall.describe(*command.split())["unchecked"]
    assert sorted(unchecked) == sorted(re.findall(r"--(\w+) later", command))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("storm --restart later.nc --nx 0", "whole number"),
        ("storm --restart later.nc --variables snow --output s.nc", 'no field "snow"'),
        ("storm --restart later.nc --sounding bad.txt", "bad.txt:3"),
        ("weather --restart later.nc --checkpoint-every 5", "needs --checkpoint"),
        ("weather --initial later.nc --start-date 1/2/3 --output w.nc", "must be a date"),
        ("accept --baseline later.json --contract bad.txt", "bad.txt"),
    ],
)
def test_an_absent_file_does_not_excuse_the_other_settings(squall, command, cause):
    write_text("bad.txt", SOUNDING.replace("305", "23"))
    assert cause in squall.refusal(*command.split(), "--describe")


@needs_netcdf_c
def test_squall_job_writes_no_script_for_a_job_that_would_be_refused(files):
    storm = ["--", BIN / "squall-storm", "tiny.toml"]
    for flags, cause in [
        (["--nodes", 5, *storm], "too small for 5 ranks"),
        (["--ranks-per-node", 2, "--strong", "1,2,4", *storm], "too small for 8 ranks"),
        ([*storm, "--nx", "many"], "whole number"),
        (["--continue", "w.nc", *storm], "not a checkpoint of squall-storm"),
    ]:
        assert cause in files.harmless_refusal("job", "--site", "slurm", *flags)
    files.run("job", "--site", "slurm", "--weak", "1,16", *storm)
    files.run("job", "--site", "slurm", "--continue", "c.nc", *storm, "--checkpoint-every", 30)
    later = files.run("job", "--site", "slurm", *storm, "--restart", "later.nc")
    assert "there is no file later.nc yet" in later.stderr


def test_a_job_takes_nothing_from_the_one_that_submits_it(squall):
    outer = {
        "SLURM_JOB_ID": "7",
        "SLURM_CPU_BIND": "quiet,mask_cpu:0x3",
        "SLURM_CPUS_PER_TASK": "2",
        "SLURM_MEM_PER_NODE": "100",
        "SLURMD_NODENAME": "n1",
        "PMIX_RANK": "3",
        "CUDA_VISIBLE_DEVICES": "2",
    }
    site = {"SLURM_CONF": "/etc/other.conf", "SLURM_MPI_TYPE": "pmix"}
    for program in ("scontrol", "sinfo"):  # The real ones would wait a minute for that file.
        fake(program, "exit 1")
    env = fake("sbatch", "env >seen; [ $# -gt 0 ] || cat >job.sh") | outer | site

    def handed_on():
        seen = dict(re.findall(r"(?m)^(\w+)=(.*)", Path("seen").read_text()))
        Path("seen").unlink()
        return {name: seen[name] for name in outer | site if name in seen}

    squall.run("job", "--site", "slurm", "--submit", "--continue", "c.nc", "--", "true", env=env)
    assert handed_on() == site
    # The script must also mind itself when it is submitted by hand, and when it submits itself.
    fake("srun", "env >bound")
    Path("c.nc.json").write_text(json.dumps({"finished": False}))
    assert subprocess.run(["bash", "job.sh"], env=env).returncode == 0
    assert handed_on() == site and "SLURM_CPU_BIND" not in Path("bound").read_text()
