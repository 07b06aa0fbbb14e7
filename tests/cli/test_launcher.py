"""A launcher that does not match the MPI library must not give N runs that each pass alone."""

import os
import subprocess

import pytest
from conftest import MPIEXEC

SMALL = ["--n", 10, "--quiet"]


def variables(text):
    return {**os.environ, **dict(word.split("=") for word in text.split())}


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ("SLURM_NTASKS=2 SLURM_PROCID=0 SLURM_STEP_ID=0", "SLURM_NTASKS is 2"),
        ("SLURM_NTASKS=8 SLURM_STEP_NUM_TASKS=4", "SLURM_STEP_NUM_TASKS is 4"),
        ("PMI_SIZE=3 PMI_RANK=0", "PMI_SIZE is 3"),
        ("PALS_LOCAL_SIZE=12 PALS_RANKID=0", "PALS_LOCAL_SIZE is 12"),
    ],
)
def test_one_of_several_processes_refuses_to_run_alone(squall, settings, named):
    message = squall.refusal("squaresum", *SMALL, "--report", "r.json", env=variables(settings))
    assert "launcher does not match" in message and named in message
    assert os.listdir() == []
    squall.run("squaresum", *SMALL, env=variables(f"{settings} SQUALL_INDEPENDENT=1"))


def test_only_the_first_process_says_so(squall):
    second = variables("SLURM_NTASKS=2 SLURM_PROCID=1")
    second.pop("OMPI_MCA_ess_singleton_isolated", None)  # Open MPI then sets a rank of its own.
    assert squall.run("squaresum", *SMALL, env=second, code=1).stderr == ""


@pytest.mark.parametrize(
    "settings",
    [
        "SLURM_NTASKS=2 SLURM_PROCID=0",  # a batch script
        "SLURM_NTASKS=2 SLURM_PROCID=0 SLURM_STEP_ID=4294967290",  # the shell of salloc
        "SLURM_STEP_NUM_TASKS=2 SLURM_STEP_ID=0 SLURM_PTY_PORT=9",  # srun --pty bash
        "SLURM_NTASKS=2 SLURM_STEP_NUM_TASKS=1 SLURM_STEP_ID=3",  # srun -n 1
    ],
)
def test_one_program_runs_by_itself_inside_a_job(squall, settings):
    assert squall.report("squaresum", *SMALL, env=variables(settings))["verdict"] == "pass"


def test_the_innermost_launcher_counts(squall):
    command = [MPIEXEC, "-n", "1", *squall.command("squaresum", *SMALL)]
    subprocess.run(command, env=variables("SLURM_STEP_NUM_TASKS=2 SLURM_STEP_ID=0"), check=True)
