"""The text of a job's script."""

import argparse
import re

from ..files import hostlist
from . import SHARE, InputError, sbatch
from .plan import Job
from .site import FILLED

CONTINUE = """
# Stop in time to write a checkpoint, and carry on from it in another job.
checkpoint={checkpoint}
report={report}
program+=(--checkpoint "$checkpoint" --report "$report")
seconds_left=$(({seconds} - SECONDS))
program+=(--wall-time $((seconds_left > 1 ? seconds_left : 1)))
if [ -e "$checkpoint" ]; then program+=(--restart "$checkpoint"); fi
{run}
{unset}if grep -q '"finished": false' "$report"; then {submit} "$0"; fi
"""
# PBS hands a job none of the submitter's variables.
WITHOUT_THIS_JOB = (
    "# The next job must not take this one's binding or sizes.\n"
    f"mapfile -t own < <(compgen -e | grep -xE '{sbatch.OF_A_JOB}' |\n"
    f"  grep -vxE '{sbatch.OF_THE_SITE}')\n"
)
# The scheduler forgets an ended job, so a continued one must not wait for the first's dependency.
AFTER_THIS_JOB = {
    "slurm": ' --dependency="afterany:$SLURM_JOB_ID"',
    "pbs": ' -W depend="afterany:$PBS_JOBID"',
}


def quote(word: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z0-9_./:@%+-]+", word)
    return word if is_plain else "'" + word.replace("'", "'\\''") + "'"


def fill(text: str, values: dict[str, str]) -> str:
    """Replaces each @NAME@. A line in which one has no value is left out."""
    name = re.compile("@(" + "|".join(values) + ")@")
    kept = [line for line in text.split("\n") if all(map(values.get, name.findall(line)))]
    return name.sub(lambda match: values[match[1]], "\n".join(kept))


def values_of(job: Job, args: argparse.Namespace) -> dict[str, str]:
    site, tested = job.site, job.site.text["tested"]
    untested = "This site file is untested: it is written from documentation."
    values = {
        "SITE": site.name,
        "STATUS": untested if tested == "no" else f"Tested on: {tested}.",
        "NAME": job.name,
        "NODES": job.nodes,
        "RANKS": job.nodes * site.ranks_per_node,
        "RANKS_PER_NODE": site.ranks_per_node,
        "CORES": site.cores_per_rank,
        "NODE_CORES": site.ranks_per_node * site.cores_per_rank,
        "GPUS": site.gpus_per_node or "",
        "GPU_COUNT": site.gpus_per_node,
        "ACCOUNT": args.account or "",
        "QUEUE": job.queue,
        "QUEUE_FLAG": site.text["queue_flag"],
        "TIME": f"{job.seconds // 3600:02}:{job.seconds // 60 % 60:02}:{job.seconds % 60:02}",
    }
    return {name: str(value) for name, value in values.items()}


def slurm_directives(own: list[str], job: Job, args: argparse.Namespace) -> list[str]:
    wishes = {
        "nodelist": hostlist.compress(job.hosts),
        # Slurm picks no node of its own for a job whose nodes are all named.
        "exclude": hostlist.compress(job.excluded) if len(job.hosts) < job.nodes else "",
        "reservation": args.reservation,
        "dependency": args.dependency,
    }
    return [f"#SBATCH {line}" for line in own + [f"--{k}={v}" for k, v in wishes.items() if v]]


def pbs_directives(own: list[str], job: Job, args: argparse.Namespace) -> list[str]:
    unnamed = job.nodes - len(job.hosts)
    if job.excluded and unnamed:
        raise InputError("PBS cannot exclude nodes; name all of a job's with --nodelist or --sweep")
    # A cluster without GPUs may not know the resource.
    lines = [re.sub(r":ngpus=0$", "", line) for line in own]
    if job.hosts:
        select = re.compile(r"-l\s*select=\d+(\S*)")
        chosen = next(filter(None, map(select.fullmatch, lines)), None)
        chunks = [f"1:host={host}" for host in job.hosts] + ([str(unnamed)] if unnamed else [])
        lines = [line for line in lines if not select.fullmatch(line)]
        lines.append("-l select=" + "+".join(c + (chosen[1] if chosen else "") for c in chunks))
    if args.dependency:
        kind = "afterany:" if args.dependency[0].isdigit() else ""  # as Slurm reads a bare id
        lines.append(f"-W depend={kind}{args.dependency}")
    return [f"#PBS {line}" for line in lines]


def continuation(job: Job, args: argparse.Namespace, run: str, head: str) -> str:
    margin = int(args.margin or min(max(job.seconds // 10, 30), 600))
    if margin >= job.seconds:
        raise InputError(f"--margin {margin} leaves nothing of a --time of {job.seconds} seconds")
    rivals = " ".join(sbatch.outranking(head))
    unset = f"unset {rivals} # They would outrank this script.\n" if rivals else ""
    submit = job.site.submit + (AFTER_THIS_JOB[job.site.scheduler] if args.dependency else "")
    if job.site.scheduler == "slurm":
        unset, submit = unset + WITHOUT_THIS_JOB, 'env "${own[@]/#/--unset=}" ' + submit
    return CONTINUE.format(
        unset=unset,
        checkpoint=quote(args.checkpoint),
        report=quote(job.description.writes.get("report") or f"{args.checkpoint}.json"),
        seconds=job.seconds - margin,
        run=run,
        submit=submit,
    )


def body(job: Job, args: argparse.Namespace, values: dict[str, str], head: str) -> str:
    launcher, gpu_choice = (fill(job.site.text[key], values) for key in ("launcher", "gpu_choice"))
    if job.site.text["launcher"].strip() and not launcher.strip():
        raise InputError(f"the launcher of {job.site.name} has an @NAME@ that has no value here")
    launcher = launcher.rstrip("\n")
    lines = [
        "# shellcheck disable=SC1003,SC1112,SC2016,SC2054,SC2088 # The arguments are literal.",
        f"program=({' '.join(map(quote, job.command.words))})",
    ]
    if gpu_choice:
        lines += [
            "# shellcheck disable=SC2016 # Each rank expands this itself.",
            f"own_gpu=(bash -c 'export {gpu_choice}; exec \"$@\"' bash)",
        ]
        launcher += ' "${own_gpu[@]}"'
    run = launcher + ' "${program[@]}"'
    return "\n".join(
        [*lines, continuation(job, args, run, head) if args.checkpoint else run + "\n"]
    )


def require_no_override(job: Job, args: argparse.Namespace, head: str) -> None:
    """The last of two equal options wins, and a site's directives come after those of the flags."""
    options = sbatch.options_in(head)
    fixed = ["time", "nodes", "ntasks-per-node"]
    fixed += ["account"] * bool(args.account) + ["job-name"] * args.is_named
    fixed += [job.site.text["queue_flag"].lstrip("-")] * bool(args.queue)
    rivals = [name for name in fixed if len({value for n, value in options if n == name}) > 1]
    if len(set(re.findall(r"(?m)^#PBS .*\bwalltime=(\S+)", head))) > 1:
        rivals.append("walltime")
    if rivals:
        raise InputError(f"the directives of {job.site.name} would override the job's {rivals[0]}")


def script(job: Job, args: argparse.Namespace) -> str:
    site, values = job.site, values_of(job, args)
    for key in FILLED:
        if unknown := set(re.findall(r"@([A-Z_]+)@", site.text[key])) - set(values):
            raise InputError(f"@{min(unknown)}@ in {key} of {site.name} means nothing")
    lines = fill(site.text["directives"], values).splitlines()
    own = [re.sub(r"^\s*#(SBATCH|PBS)\s+", "", line) for line in lines if line.strip()]
    directives = (slurm_directives if site.scheduler == "slurm" else pbs_directives)(own, job, args)
    values["DIRECTIVES"] = "\n".join(directives)
    values["ENVIRONMENT"] = fill(site.text["environment"], values)
    template = SHARE / f"job_scripts/templates/{site.scheduler}.template"
    head = fill(template.read_text(encoding="utf-8"), values)
    require_no_override(job, args, head)
    return head + body(job, args, values, head)
