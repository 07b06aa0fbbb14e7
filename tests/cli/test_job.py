import os
import subprocess
from pathlib import Path

import pytest

AWKWARD = ["two words", "it's", '"$HOME"', "`id`", "a\\", "@NODES@ & ;", "", "line\nbreak", "*"]
ON_THREE_NODES = {
    "frontier": ["-n 24 -c 7 --gpus-per-task=1", "--gpus-per-node=8"],
    "perlmutter": ["-n 12 -c 32", "--ntasks-per-node=4", "--gpus-per-task=1", "--gpu-bind=none"],
    "polaris": ["-n 12 --ppn 4 --depth=8", "select=3:system=polaris", "3 - PMI_LOCAL_RANK % 4"],
    "aurora": ["-n 36 -ppn 12", "list:1-8:", ":93-100 gpu_tile_compact.sh"],
    "lumi-g": ["-n 24", "--gpus-per-node=8", "OMP_NUM_THREADS=6", "ROCR_VISIBLE_DEVICES"],
    "alps": ["-n 12 -c 72", "--ntasks-per-node=4", "--gpus-per-task=1"],
    "slurm": ["--ntasks=3 --cpus-per-task=1"],
    "pbs": ["select=3:ncpus=1:mpiprocs=1:ompthreads=1\n", "-n 3"],
}


@pytest.mark.parametrize("site", ON_THREE_NODES)
def test_scripts_have_the_sites_counts_and_pass_shellcheck(squall, site):
    assert set(squall.run("job", "--list-sites").stdout.split()) == set(ON_THREE_NODES)
    flags = ["--site", site, "--nodes", 3, "--account", "abc123", "--time", 90]
    for extra in ([], ["--continue", "my run.nc"]):
        script = squall.run("job", *flags, *extra, "--", "squall-weather", *AWKWARD).stdout
        for expected in [*ON_THREE_NODES[site], "01:30:00", "abc123"]:
            assert expected in script
        assert ("untested" in script) == (site != "slurm")
        subprocess.run(["shellcheck", "-"], input=script, text=True, check=True)


def test_arguments_survive_the_script_and_the_gpu_wrapper(squall):
    Path("own.conf").write_bytes(
        b"scheduler=slurm\r\nlauncher=env\r\ngpu_choice='GPU=$((1+2))'\r\n"
    )
    command = ["bash", "-c", 'printf "%s|" "$GPU" "$@"', "bash", *AWKWARD]
    script = squall.run("job", "--site", "own.conf", "--account", "a", "--", *command).stdout
    shown = subprocess.check_output(["bash", "-c", script], text=True, env={"PATH": os.defpath})
    assert shown == "|".join(["3", *AWKWARD, ""])


def test_series_keep_or_grow_the_problem(squall):
    command = ["--", "squall-weather", "--nx", 1000, "--nz", 500]
    squall.run("job", "--site", "slurm", "--strong", "2,8", *command)
    squall.run("job", "--site", "slurm", "--weak", "2,8", *command)
    assert (
        "--nx 1000 --nz 500 --report squall-strong-8.json" in Path("squall-strong-8.sh").read_text()
    )
    assert "--nx 2000 --nz 1000" in Path("squall-weak-8.sh").read_text()
    assert "--nodes=8" in Path("squall-weak-8.sh").read_text()


@pytest.mark.parametrize(
    ("given", "grown"),
    [
        (["--nx=1_000", "--output=a.b/run"], "'--nx=2828' '--output=a.b/run-s-weak-8'"),
        (["--n", "1e9", "--output", "my run.nc"], "--n 8000000000 --output 'my run-s-weak-8.nc'"),
        (["--generate", "stencil7:50"], "--generate stencil7:100"),
        (["--generate", "RMAT:20"], "--generate RMAT:23"),
    ],
)
def test_a_weak_series_grows_every_size_and_shares_no_file(squall, given, grown):
    squall.run("job", "--site", "pbs", "--name", "s", "--weak", "1,8", "--", "app", *given)
    assert grown in Path("s-weak-8.sh").read_text()
    subprocess.run(["shellcheck", "s-weak-1.sh", "s-weak-8.sh"], check=True)


@pytest.mark.parametrize(
    ("site", "time", "queues"),
    [
        ("polaris", "60", {2: "debug", 9: "debug-scaling", 10: "prod"}),
        ("polaris", "61", {4: "capacity", 9: "preemptable", 10: "prod"}),
        ("aurora", "60", {2: "debug", 255: "debug-scaling", 256: "prod"}),
        ("aurora", "1-00:00:00", {16: "capacity", 256: "prod"}),
    ],
)
def test_each_job_gets_a_queue_that_takes_its_size(squall, site, time, queues):
    flags = ["--site", site, "--account", "a", "--time", time]
    squall.run("job", *flags, "--strong", ",".join(map(str, queues)), "--", "app")
    for nodes, queue in queues.items():
        assert f"#PBS -q {queue}\n" in Path(f"squall-strong-{nodes}.sh").read_text()
    assert "#PBS -q mine\n" in squall.run("job", *flags, "--queue", "mine", "--", "app").stdout


@pytest.mark.parametrize(
    ("flags", "limit", "work"),
    [
        (["--time", "2:00"], "00:02:00", 90),
        (["--time", "30"], "00:30:00", 1620),
        (["--time", "1-02:00:09", "--margin", "3600"], "26:00:09", 90009),
    ],
)
def test_a_continued_job_stops_its_margin_before_the_limit(squall, flags, limit, work):
    script = squall.run("job", "--site", "slurm", *flags, "--continue", "c.nc", "--", "app").stdout
    assert f"--time={limit}\n" in script and f"seconds_left=$(({work} - SECONDS))" in script


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--site", "summit"], "there are: alps"),
        (["--site", "alps"], "--account is needed"),
        (["--site", "slurm", "--nodes", "0"], '--nodes "0"'),
        (["--site", "slurm", "--account", "a\n#SBATCH"], "--account"),
        (["--site", "slurm", "--time", "soon"], "HH:MM:SS"),
        (["--site", "slurm", "--weak", "1,2"], "--weak needs"),
        (["--site", "slurm", "--weak", "1,2", "--", "app", "--nx", "big"], '--nx "big"'),
        (["--site", "slurm", "--margin", "60"], "--margin needs --continue"),
        (["--site", "slurm", "--continue", "c", "--margin", "1800"], "leaves nothing"),
        (["--site", "slurm", "--continue", "c", "--", "squall-spmv"], "writes no checkpoint"),
    ],
)
def test_bad_flags_are_refused(squall, flags, cause):
    assert cause in squall.refusal("job", *flags, "--", "true")
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("scheduler=slurm\nranks_per_node = 8\n", "line 2: ranks_per_node"),
        ("scheduler=slurm\nlauncher='srun\n", "not valid shell"),
        ("scheduler=slurm\ncores_per_rank=eight\n", 'cores_per_rank "eight"'),
        ("scheduler=lsf\n", "slurm or pbs"),
    ],
)
def test_a_bad_site_file_is_refused(squall, text, cause):
    Path("own.conf").write_text(text)
    assert cause in squall.refusal("job", "--site", "own.conf", "--account", "a", "--", "app")
