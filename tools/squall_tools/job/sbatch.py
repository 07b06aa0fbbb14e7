"""The options of a Slurm script, and the SBATCH_* variables that would outrank them."""

import os
import re
import sys

from . import InputError, ignored, warn

SHORT = {
    "A": "account",
    "a": "array",
    "C": "constraint",
    "c": "cpus-per-task",
    "e": "error",
    "G": "gpus",
    "J": "job-name",
    "m": "distribution",
    "N": "nodes",
    "o": "output",
    "p": "partition",
    "q": "qos",
    "t": "time",
}
# Any other option's variable is its name in capitals.
VARIABLES = {"time": "TIMELIMIT", "mem": "MEM_PER_NODE", "array": "ARRAY_INX"}

# The variables that describe a job or one of its ranks, and those of them that describe the site.
OF_A_JOB = (
    "(SLURMD?|SRUN|PMIX?|OMPI_COMM_WORLD)_.*"
    "|(CUDA|ROCR|HIP)_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL|ZE_AFFINITY_MASK"
)
OF_THE_SITE = "SLURM_(CONF|CONF_SERVER|CLUSTERS|JWT|MPI_TYPE|EXPORT_ENV)|PMIX_MCA_.*"


def options_in(script: str) -> list[tuple[str, str]]:
    """The long name and the value of each option, in order."""
    option = re.compile(r"(?<!\S)(?:--([\w-]+)[= ]?|-(\w) ?)([^-\s]\S*)?")
    lines = re.findall(r"(?m)^#SBATCH (.*)", script)
    found = (match for line in lines for match in option.findall(line))
    return [(name or SHORT.get(letter, letter), value) for name, letter, value in found]


def outranking(script: str) -> list[str]:
    """The variables that would override an option of the script."""
    names = dict.fromkeys(name for name, _ in options_in(script))
    return ["SBATCH_" + VARIABLES.get(name, name.upper().replace("-", "_")) for name in names]


def of_this_job() -> list[str]:
    """The variables that a new job would take over from the one in which squall-job runs."""
    if "SLURM_JOB_ID" not in os.environ and "SLURM_JOBID" not in os.environ:
        return [name for name in os.environ if name.startswith("SLURM_CPU_BIND")]
    names = (name for name in os.environ if re.fullmatch(OF_A_JOB, name))
    return [name for name in names if not re.fullmatch(OF_THE_SITE, name)]


def environment_for(script: str, submits: bool) -> dict[str, str]:
    """What sbatch must run in, so that the script's own settings hold."""
    present = sorted(name for name in os.environ if name.startswith("SBATCH_"))
    rivals = [name for name in present if name in outranking(script)]
    if rivals and not submits:
        warn(f"{', '.join(rivals)} would outrank the script; unset that before you submit it")
    for name in present if submits else []:
        if name == "SBATCH_ARRAY_INX" and name not in rivals:
            raise InputError(f"{name} would start copies of the job that all write the same files")
        if name in rivals:
            ignored(f"{name}, since the script has that setting")
        else:
            print(f"squall-job: {name} applies to the job", file=sys.stderr)
    dropped = {*rivals, *of_this_job()}
    return {name: value for name, value in os.environ.items() if name not in dropped}
