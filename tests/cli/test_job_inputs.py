"""Host lists, queues and SBATCH_* variables: each is used, refused, or said to be ignored."""

import os
import random
import re
import subprocess
from pathlib import Path

import pytest
from conftest import BIN, fake
from inputs import DECK, KELVIN, WARM, write_fields, write_text

PBS = ["job", "--site", "pbs"]
SUITE = ["--", "squall-suite"]


def hosts(squall, *flags):
    return re.findall(r"host=([\w.]+)", squall.run(*PBS, *flags, *SUITE).stdout)


@pytest.mark.parametrize("excluded", ["n02", "N02", "n02.cluster.example"])
def test_a_host_is_the_same_with_and_without_its_domain(squall, excluded):
    write_text("long.txt", "".join(f"n0{n}.cluster.example\n" for n in (1, 2, 3)))
    found = hosts(squall, "--nodelist", "long.txt", "--exclude", excluded)
    assert [name.split(".")[0] for name in found] == ["n01", "n03"]


@pytest.mark.parametrize(
    "text", ["NODELIST\nn[01-04]\n", "\ufeffHostname\r\n\r\nn01,n02\r\nn03 n04 # rack 1\r\nn01"]
)
def test_a_heading_is_no_node(squall, text):
    assert hosts(squall, "--nodelist", write_text("h", text)) == ["n01", "n02", "n03", "n04"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--exclude", "absent.lst"], "there is no file absent.lst"),
        (["--exclude", "absent"], "neither a file nor one of the listed nodes"),
        (["--exclude", "n2"], "but the list has n02"),
        (["--nodelist", "n" * 20_000 + "[1-1000000]"], "longer than a host's 253 characters"),
        (["--nodelist", "a[1-1000]b[1-1001]"], "more than 1000000 names"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_name_that_cannot_be_used_is_refused(squall, flags, cause):
    assert cause in squall.harmless_refusal(*PBS, "--nodelist", "n[01-04]", *flags, *SUITE)


def test_a_healthy_machine_has_nothing_to_exclude(squall):
    flags = ["--site", "slurm", "--exclude", write_text("none.txt", ""), "--queue", "gpu,gpu2"]
    script = squall.run("job", *flags, *SUITE).stdout
    assert "--partition=gpu,gpu2\n" in script and "--exclude" not in script


def test_any_list_of_hosts_survives_being_compressed(tools):
    from squall_tools.files import hostlist

    draw = random.Random(23)
    for _ in range(300):
        stems = [draw.choice(["n", "nid", "x1c0s", "gpu-"]) for _ in range(draw.randrange(1, 30))]
        names = [stem + str(draw.randrange(12)).zfill(draw.choice([1, 3])) for stem in stems]
        assert hostlist.expand(hostlist.compress(names)) == names


def test_the_scripts_own_settings_outrank_those_of_the_environment(squall):
    env = fake("sbatch", "env >seen") | {"SBATCH_TIMELIMIT": "5", "SBATCH_QOS": "low"}
    flags = ["job", "--site", "slurm", "--continue", "c.nc"]
    said = squall.run(*flags, "--submit", "--", "squall-weather", env=env).stderr
    assert re.findall("^SBATCH.*", Path("seen").read_text(), re.M) == ["SBATCH_QOS=low"]
    assert "ignored: SBATCH_TIMELIMIT" in said and "SBATCH_QOS applies" in said
    printed = squall.run(*flags, "--", "squall-weather", env=env)
    assert "SBATCH_TIMELIMIT would outrank" in printed.stderr
    assert re.search(r"^unset .*SBATCH_TIMELIMIT", printed.stdout, re.M)


def run_script(text):
    env = fake("srun", 'while [ "${1#-}" != "$1" ]; do shift; done; exec "$@"')
    return subprocess.run(["bash", "-c", text], env=env, capture_output=True, text=True)


@pytest.mark.parametrize("program", ["squall-weather", BIN / "squall-weather"])
def test_each_job_of_a_series_has_its_own_files(squall, program):
    squall.run(
        "job", "--site", "slurm", "--strong", "1,2", "--", program, write_text("d.toml", DECK)
    )
    for nodes in (1, 2):
        assert run_script(Path(f"squall-strong-{nodes}.sh").read_text()).returncode == 0
    assert sorted(name for name in os.listdir() if name.endswith(".nc")) == [
        f"{stem}-squall-strong-{nodes}.nc" for stem in ("run", "state") for nodes in (1, 2)
    ]


def test_a_continued_job_does_not_take_up_another_runs_checkpoint(squall):
    write_fields("cold.nc", theta=("z x", -WARM, KELVIN))
    squall.run(
        "weather", "--initial", write_fields("warm.nc"), "--time", 20, "--checkpoint", "s.nc"
    )
    command = ["squall-weather", "--initial", "cold.nc", "--time", 40]
    done = run_script(
        squall.run("job", "--site", "slurm", "--continue", "s.nc", "--", *command).stdout
    )
    assert done.returncode == 1 and "cold.nc is not what the simulation in s.nc" in done.stderr


@pytest.mark.parametrize(
    "table",
    [
        "n01 free\nn02 free\nn03 offline\n",
        "n01,free\nn02,free\n",
        "nid[001-004] idle\n",
        "n01 rack1\nn02 rack2\n",
        "down n01\nup n02\n",
    ],
)
def test_a_table_of_nodes_is_not_taken_for_names(squall, table):
    Path("states.txt").write_text(table)
    flags = ["--site", "pbs", "--nodelist", "states.txt", "--", "true"]
    assert "several columns" in squall.refusal("job", *flags)


@pytest.mark.parametrize(
    "names", ["n1 n2\nn3 g[1-2]\n", "n1,login,g1,n2,n3\n", "a\nb\nn1\ng1\ng2\n"]
)
def test_a_line_may_hold_several_names(squall, names):
    Path("nodes.txt").write_text(names)
    script = squall.run("job", "--site", "slurm", "--nodelist", "nodes.txt", "--", "true").stdout
    assert "#SBATCH --nodes=5\n" in script


@pytest.mark.parametrize("queue", ["small-g", "dev-g", "standard-g"])
def test_lumis_binding_gets_whole_nodes(squall, queue):
    flags = ["--site", "lumi-g", "--account", "a", "--queue", queue, "--", "true"]
    assert "#SBATCH --exclusive\n" in squall.run("job", *flags).stdout
