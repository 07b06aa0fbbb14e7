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
    "pbs": ["select=3:ncpus=1", "-n 3"],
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
    ("flags", "cause"),
    [
        (["--site", "summit"], "there are: alps"),
        (["--site", "alps"], "--account is needed"),
        (["--site", "slurm", "--nodes", "0"], '--nodes "0"'),
        (["--site", "slurm", "--account", "a\n#SBATCH"], "--account"),
        (["--site", "slurm", "--time", "soon"], "HH:MM:SS"),
        (["--site", "slurm", "--weak", "1,2"], "--weak needs"),
    ],
)
def test_bad_flags_are_refused(squall, flags, cause):
    assert cause in squall.refusal("job", *flags, "--", "true")
    assert list(Path().iterdir()) == []
