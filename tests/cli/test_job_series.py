"""Series and sweeps of jobs, and the queues that they go to."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from conftest import command_of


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
        (["weather", "--nx=1e3", "--output=a.b/run"], "'--nx=2828' '--output=a.b/run-s-weak-8'"),
        (
            ["squaresum", "--n", "1e9", "--output", "a b.nc"],
            "8000000000 --output 'a b-s-weak-8.nc'",
        ),
        (["spmv", "--generate", "stencil7:50"], "--generate stencil7:100"),
        (["spmv", "--generate", "RMAT:20"], "--generate rmat:23"),
    ],
)
def test_a_weak_series_grows_every_size_and_shares_no_file(squall, given, grown):
    command = [f"squall-{given[0]}", *given[1:]]
    squall.run("job", "--site", "pbs", "--name", "s", "--weak", "1,8", "--", *command)
    assert grown in Path("s-weak-8.sh").read_text()
    subprocess.run(["shellcheck", "s-weak-1.sh", "s-weak-8.sh"], check=True)


@pytest.mark.parametrize(
    ("site", "time", "queues"),
    [
        ("polaris", "60", {2: "debug", 9: "debug-scaling", 10: "prod"}),
        ("polaris", "61", {4: "capacity", 10: "prod"}),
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


WORK = {
    "weather": lambda p, m: p["nx"] * p["nz"] * m["steps"],
    "squaresum": lambda p, m: p["n"],
    "spmv": lambda p, m: m["nnz"],
}


@pytest.mark.parametrize(
    ("app", "deck", "flags"),
    [
        ("weather", "wind = 1", ["--nx", 60, "--time", 30]),
        ("weather", 'NX = 60 # cells\r\n"nz" = 20\r\ntime = 3e1\r\noutput = "o.nc"\r\n', []),
        ("weather", "nx = 600\ntime = 1\n", ["--nx=60", "--steps", 9]),
        ("squaresum", "n = 1_000\n", []),
        ("spmv", "generate = 'rmat:10'\n", []),
        ("spmv", "matrix = 'none.mtx'\n", ["--generate", "stencil7:16"]),
    ],
)
def test_the_jobs_of_a_weak_series_report_the_same_work_a_rank(squall, app, deck, flags):
    Path("deck.toml").write_text(deck, encoding="utf-8-sig")
    command = [f"squall-{app}", "deck.toml", *flags, "--report", "mine.json"]
    squall.run("job", "--site", "slurm", "--name", "s", "--weak", "1,3", "--", *command)
    shares = []
    for ranks in (1, 3):
        squall.run(app, *command_of(f"s-weak-{ranks}.sh")[1:], ranks=ranks)
        report = json.loads(Path(f"mine-s-weak-{ranks}.json").read_text())
        shares.append(WORK[app](report["problem"], report["metrics"]) / ranks)
    assert shares[1] == pytest.approx(shares[0], rel=0.1)
    assert len(list(Path().glob("*.nc"))) == (2 if "output" in deck else 0)
    assert squall.run("plot", "--scaling", *Path().glob("*.json")).stderr == ""


def test_a_weak_series_grows_the_default_sizes_too(squall):
    for app, grown in {
        "weather": "--nx 800 --time 200 ",
        "squaresum": "--n 400000000 ",
        "spmv": "--generate stencil7:102 ",
        "suite": "squall-suite --report",
    }.items():
        squall.run("job", "--site", "slurm", "--weak", "1,4", "--", f"squall-{app}")
        assert grown in Path("squall-weak-4.sh").read_text()


def test_a_sweep_covers_its_nodes_with_jobs_of_one_size_and_their_own_files(squall):
    flags = ["--sweep", "n[08-15]", "--exclude", "n10", "--nodes", 3]
    done = squall.run("job", "--site", "slurm", *flags, "--", "squall-accept", "accept-soak")
    lists = ["n[08-09,11]", "n[12-14]", "n[13-15]"]
    assert done.stdout.split() == [f"squall-sweep-{n}.sh" for n in (1, 2, 3)]
    for n, nodes in enumerate(lists, 1):
        name = f"squall-sweep-{n}"
        assert f"--nodelist={nodes}\n" in Path(f"{name}.sh").read_text()
        own = ["--report", f"{name}.json", "--html", f"accept-{name}.html"]
        assert command_of(f"{name}.sh")[2:] == own


@pytest.mark.parametrize(
    ("flags", "queues", "warning"),
    [
        (["polaris", "--continue", "c.nc"], ["capacity"], ""),
        (["polaris", "--continue", "c.nc", "--queue", "debug"], ["debug"], "its successor"),
        (["aurora", "--continue", "c.nc", "--nodes", 64], ["debug-scaling"], "its successor"),
        (["aurora", "--nodes", 64, "--time", 61], ["debug-scaling"], "5 to 60 minutes"),
        (["polaris", "--strong", "1,2,4"], ["debug", "debug-scaling", "capacity"], ""),
        (["aurora", "--strong", "32,64"], ["debug-scaling"] * 2, "holds 1 of a user's jobs"),
        (["polaris", "--nodes", 600], ["prod"], "no queue takes a job of 600 nodes"),
        (["frontier", "--nodes", 64, "--time", 121], ["extended"], ""),
        (["frontier", "--nodes", 65, "--time", 121], ["batch"], "1 to 120 minutes"),
        (["polaris", "--nodes", 9, "--time", 61], ["debug-scaling"], "5 to 60 minutes"),
        (["polaris", "--nodes", 9, "--time", 61, "--queue", "preemptable"], ["preemptable"], ""),
        (["lumi-g", "--time", "3-0"], ["standard-g"], "1 to 2880 minutes"),
    ],
)
def test_a_queues_limits_are_avoided_or_warned_of(squall, flags, queues, warning):
    done = squall.run("job", "--account", "a", "--site", *flags, "--", "app")
    scripts = done.stdout + "".join(path.read_text() for path in sorted(Path().iterdir()))
    assert re.findall(r"(?:#PBS -q |--partition=)(.*)", scripts) == queues
    assert warning in done.stderr and len(done.stderr.splitlines()) == bool(warning)
