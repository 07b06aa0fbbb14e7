import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import MPIEXEC, fake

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
        script = squall.run("job", *flags, *extra, "--", "my-model", *AWKWARD).stdout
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


@pytest.mark.parametrize(
    ("flags", "limit", "work"),
    [
        (["--time", "2:00"], "00:02:00", 90),
        (["--time", "30"], "00:30:00", 1620),
        (["--time", "1-12"], "36:00:00", 129000),
        (["--time", "0-2:30"], "02:30:00", 8400),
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
        (["--site", "slurm", "--weak", "1,2", "--", "squall-weather", "--nx", "big"], '--nx "big"'),
        (["--site", "slurm", "--margin", "60"], "--margin needs --continue"),
        (["--site", "slurm", "--continue", "c", "--margin", "1800"], "leaves nothing"),
        (["--site", "slurm", "--continue", "c", "--", "squall-spmv"], "writes no checkpoint"),
        (["--site", "slurm", "--time", "30", "--", "squall-accept", "accept-soak"], "run of 3600"),
        (["--site", "slurm", "--strong", "1,2", "--", "squall-suite"], "series is --weak"),
        (["--site", "slurm", "--weak", "1,2", "--", "squall-spmv", "spmv-file"], "--matrix"),
        (["--site", "slurm", "--weak", "1,2", "--", "squall-weather", "straka"], "--benchmark"),
        (["--site", "slurm", "--weak", "1,2", "--", "squall-weather", "no.toml"], "no.toml"),
        (["--site", "slurm", "--weak", "1,2", "--", "squall-spmv", "--generate", "mesh:3"], "+19%"),
        (["--site", "slurm", "--sweep", "n[1-3]", "--nodes", "4"], "fewer than --nodes 4"),
        (["--site", "slurm", "--nodelist", "n1;id"], "in the node list"),
        (["--site", "slurm", "--nodelist", "n1", "--exclude", "n[1-2]"], "leaves none"),
        (["--site", "slurm", "--dependency", "a\n#SBATCH"], "--dependency"),
        (["--site", "pbs", "--exclude", "n1"], "PBS cannot exclude"),
        (["--site", "slurm", "--node", "2"], 'unknown flag "--node"'),
    ],
)
def test_bad_flags_are_refused(squall, flags, cause):
    assert cause in squall.refusal("job", *flags, *([] if "--" in flags else ["--", "true"]))
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("scheduler=slurm\nranks_per_node = 8\n", "line 2: ranks_per_node"),
        ("scheduler=slurm\nlauncher='srun\n", "not valid shell"),
        ("scheduler=slurm\ncores_per_rank=eight\n", 'cores_per_rank "eight"'),
        ("scheduler=lsf\n", "slurm or pbs"),
        ("scheduler=slurm\nlancher=env\n", "did you mean launcher?"),
        ("scheduler=slurm\nstart_with='srun -n @RANKS@'\n", "did you mean launcher?"),
        ("scheduler=slurm\nlauncher=env rank_per_node=8\n", "did you mean ranks_per_node?"),
        ("scheduler=slurm\nqueue_limits='debug 2 60'\n", '"debug 2 60" in queue_limits'),
        ("scheduler=slurm\nexit\n", "stops before its end"),
        ("scheduler=slurm\nOMP_PLACES=cores\n", "sets OMP_PLACES, but never uses it"),
        ("scheduler=slurm\nlauncher='srun -n @TASKS@'\n", "@TASKS@ in launcher"),
        ("scheduler=slurm\ndirectives='-t 5'\n", "would override the job's time"),
    ],
)
def test_a_bad_site_file_is_refused(squall, text, cause):
    Path("own.conf").write_text(text)
    assert cause in squall.refusal("job", "--site", "own.conf", "--account", "a", "--", "app")


def test_a_site_file_is_still_any_bash(squall):
    Path("base.conf").write_text("launcher='srun -n @RANKS@'\n")
    Path("own.conf").write_bytes(
        b"\xef\xbb\xbfSCHEDULER=Slurm\r\n\r\nsource base.conf\r\nqueues=(small big) sockets=2\r\n"
        b"ranks_per_node=$((4 * sockets)) queue=${queues[0]}\r\necho noise\r\n"
        b"directives+='--comment=caf\xc3\xa9'\r\n((nodes > 8)) && queue=${queues[1]}"
    )
    for nodes, queue in {2: "small", 9: "big"}.items():
        flags = ["--site", "own.conf", "--account", "a", "--nodes", nodes]
        script = squall.run("job", *flags, "--", "app").stdout
        assert script.startswith("#!/bin/bash") and "--comment=caf\u00e9\n" in script
        assert f"--partition={queue}\n" in script and f"srun -n {8 * nodes} " in script


def test_a_job_without_a_launcher_gets_a_warning(squall):
    Path("own.conf").write_text("scheduler=slurm generic=yes")
    assert squall.run("job", "--site", "own.conf", "--", "app").stderr == ""
    assert "no launcher" in squall.run("job", "--site", "own.conf", "--nodes", 2, "--", "a").stderr


@pytest.mark.parametrize("deck", ["accept-soak", "accept-soak.toml", "inputs/accept-soak.toml"])
def test_a_soak_gets_the_time_that_it_needs(squall, deck):
    done = squall.run("job", "--site", "slurm", "--", "squall-accept", "--quiet", deck)
    assert "--time=01:15:00\n" in done.stdout and done.stderr == ""


def test_nodes_reservations_and_dependencies_reach_the_scheduler(squall):
    def directives(site, *flags):
        script = squall.run("job", "--site", site, "--account", "a", *flags, "--", "app").stdout
        subprocess.run(["shellcheck", "-"], input=script, text=True, check=True)
        return {line.split(" ", 1)[1] for line in script.splitlines() if " " in line}

    Path("nodes.txt").write_text("n01\r\nn02 n03\r\n")
    common = ["--nodelist", "nodes.txt", "--exclude", "n02", "--reservation", "R7"]
    common += ["--dependency", "afterok:12", "--continue", "c.nc"]
    assert directives("frontier", *common) >= {
        *("--nodes=2", "--nodelist=n[01,03]", "--reservation=R7", "--dependency=afterok:12")
    }
    assert directives("slurm", *common, "--nodes", 4) >= {"--nodes=4", "--exclude=n02"}
    assert directives("polaris", *common) >= {
        *("-q R7", "-W depend=afterok:12"),
        "-l select=1:host=n01:system=polaris+1:host=n03:system=polaris",
    }


@pytest.mark.parametrize(
    ("mpi", "default", "chosen"),
    [("mpiexec (OpenRTE) 4.1", "(null)", "pmix"), ("HYDRA", "none", ""), ("Open MPI", "pmi2", "")],
)
def test_pmix_is_chosen_only_where_open_mpi_needs_it(squall, mpi, default, chosen):
    fake("mpiexec", f"echo '{mpi}'")
    fake("scontrol", f"echo 'MpiDefault    = {default}'")
    env = fake("srun", '[ "$1" = --mpi=list ] && echo pmix || echo "$SLURM_MPI_TYPE"')
    script = squall.run("job", "--site", "slurm", "--", "app").stdout
    assert subprocess.check_output(["bash", "-c", script], text=True, env=env) == chosen + "\n"


def test_a_pbs_job_gives_each_rank_its_own_core(squall):
    command = ["squall-squaresum", "--n", 10, "--report", "r.json"]
    script = squall.run("job", "--site", "pbs", "--ranks-per-node", 2, "--", *command).stdout
    cpus = [Path(f"/sys/devices/system/cpu/cpu{n}") for n in os.sched_getaffinity(0)]
    if len({(cpu / "topology/thread_siblings").read_text() for cpu in cpus}) < 2:
        pytest.skip("it needs two whole cores")
    env = fake("mpiexec", f'exec "{shutil.which(MPIEXEC)}" "$@"')
    env = {key: value for key, value in env.items() if "binding_policy" not in key}
    subprocess.run(["bash", "-c", script], env={**env, "PBS_O_WORKDIR": "."}, check=True)
    first, second = json.loads(Path("r.json").read_text())["machine"]["devices"]
    assert first["cores"] != second["cores"]


def test_a_refused_submission_says_how_far_it_got(squall):
    env = fake("sbatch", '[ "$1" != squall-strong-4.sh ] && echo "$1" >>submitted')
    flags = ["--site", "slurm", "--strong", "1,2,4,8", "--submit", "--", "app"]
    assert "the 2 before it are submitted" in squall.refusal("job", *flags, env=env)
    assert Path("submitted").read_text().split() == ["squall-strong-1.sh", "squall-strong-2.sh"]
