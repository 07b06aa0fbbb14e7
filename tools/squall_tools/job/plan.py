"""Turns the flags into jobs: one, a scaling series, or a sweep over a list of nodes."""

import argparse
import copy
import math
import os
from collections.abc import Iterator
from typing import NamedTuple

from ..files import hostlist
from ..files.command import Command, Description, grown_settings
from . import InputError, ignored, warn
from .flags import seconds_of
from .nodes import choose_nodes
from .program import Program, ask, find_program
from .queues import Queues
from .site import COUNTS, Site, find_site

AROUND_A_RUN = 15 * 60  # seconds for the rest of a run that is known to take a while
# Sizes are whole numbers, so a small problem cannot grow by just any factor.
LARGEST_ERROR = 0.1
MOST_JOBS = 100_000


class Job(NamedTuple):
    name: str
    site: Site
    nodes: int
    hosts: list[str]  # that must be among its nodes
    excluded: list[str]
    queue: str
    seconds: int
    command: Command
    description: Description


def time_limit(args: argparse.Namespace, least: float) -> int:
    if not args.time:
        return 60 * max(30, math.ceil((least + AROUND_A_RUN) / 60))
    seconds = seconds_of(args.time)
    if seconds < 60:
        raise InputError(f'--time "{args.time}" must be at least a minute')
    if seconds <= least:
        raise InputError(f'--time "{args.time}" would end the job within its run of {least:g} s')
    return seconds


def site_for(args: argparse.Namespace, nodes: int, seconds: int) -> Site:
    if not args.site:
        raise InputError("--site is needed; see --list-sites")
    changes = {key: getattr(args, key) for key in COUNTS if getattr(args, key)}
    return Site(find_site(args.site), nodes, seconds, changes)


def sweep(hosts: list[str], size: int) -> list[list[str]]:
    """Groups that cover the hosts. The last reaches back into the one before, to be as large."""
    if size > len(hosts):
        raise InputError(f"--sweep has {len(hosts)} nodes, which is fewer than --nodes {size}")
    if len(hosts) > size * MOST_JOBS:
        raise InputError(f"--sweep would make more than the limit of {MOST_JOBS} jobs")
    starts = [min(start, len(hosts) - size) for start in range(0, len(hosts), size)]
    return [hosts[start : start + size] for start in starts]


def shapes(args: argparse.Namespace, hosts: list[str]) -> Iterator[tuple[str, int, list[str]]]:
    """The name, the number of nodes and the named nodes of each job."""
    if args.sweep:
        groups = sweep(hosts, int(args.nodes or 1))
        for number, group in enumerate(groups, 1):
            yield f"{args.name}-sweep-{number:0{len(str(len(groups)))}}", len(group), group
    elif args.strong or args.weak:
        kind = "strong" if args.strong else "weak"
        for nodes in dict.fromkeys(map(int, (args.strong or args.weak).split(","))):
            yield f"{args.name}-{kind}-{nodes}", nodes, hosts[:nodes]
    else:
        nodes = int(args.nodes or len(hosts) or 1)
        yield args.name, nodes, hosts[:nodes]


def give_own_files(command: Command, description: Description, name: str) -> None:
    """The jobs of a series may run at the same time, so out/run.nc becomes out/run-NAME.nc."""

    def tagged(path: str) -> str:
        stem, suffix = os.path.splitext(path)
        return f"{stem}-{name}{suffix}"

    report = command.flag("report")
    command.set("report", tagged(report) if report else f"{name}.json")
    for key, path in description.writes.items():
        if key != "report":
            command.set(key, tagged(path))


def grow(command: Command, description: Description, ratio: float) -> None:
    settings, growth = grown_settings(description, ratio)
    if abs(growth / ratio - 1) > LARGEST_ERROR:
        raise InputError(
            f"--weak cannot grow so small a problem {ratio:.3g} times: "
            f"the work of a rank would change by {growth / ratio - 1:+.0%}"
        )
    for key, value in settings.items():
        command.set(key, value)


def check_continuation(args: argparse.Namespace, program: Program) -> None:
    command, description = program.command, program.description
    if description.program and "checkpoint" not in description.sources:
        raise InputError(
            f"--continue cannot work, since {description.program} writes no checkpoint"
        )
    if command.flag("wall-time") or command.flag("checkpoint") not in (None, args.checkpoint):
        raise InputError("--continue sets --checkpoint and --wall-time, so the command must not")
    for key, value in {"checkpoint": args.checkpoint, "wall-time": None}.items():
        if description.sources.get(key) == "deck" and description.settings.get(key) != value:
            ignored(f"the deck's {key}, since --continue sets it")


def check_program(args: argparse.Namespace, program: Program) -> None:
    description = program.description
    if program.trouble and (args.strong or args.weak or args.sweep):
        raise InputError(f"a series must know the files of its program, but {program.trouble}")
    if program.trouble:
        warn(f"the command's settings are not taken into account, since {program.trouble}")
    for path in description.absent if not args.dependency else []:
        warn(f"there is no file {path} yet, so the job will fail unless another writes it first")
    if args.weak and not description.program:
        raise InputError("--weak needs a program that is built on Squall, to ask it for its sizes")
    if args.strong and description.scaling.get("by_itself") and description.figure_of_merit:
        raise InputError(
            f"{description.program} gives each rank the same work, so its series is --weak"
        )
    if args.checkpoint:
        check_continuation(args, program)


def queue_for(args: argparse.Namespace, site: Site, nodes: int, queues: Queues) -> str:
    if args.reservation and site.scheduler == "pbs":
        if args.queue:
            raise InputError("--queue and --reservation exclude each other under PBS")
        return str(args.reservation)  # There a reservation is a queue.
    wanted = args.queue or site.text["queue"]
    if "," in wanted and (site.scheduler, site.text["queue_flag"]) != ("slurm", "--partition"):
        raise InputError(f'--queue "{wanted}" must be one word: only partitions come in lists')
    return queues.choose(site.limits, nodes, wanted, site.most_jobs)


def added_flags(checkpoint: str | None) -> list[str]:
    """Those that the script of a continued job would add, if it ran now."""
    if not checkpoint:
        return []
    return ["--checkpoint", checkpoint] + ["--restart", checkpoint] * os.path.exists(checkpoint)


def plan(args: argparse.Namespace) -> list[Job]:
    if not args.command:
        raise InputError("no command is given after --")
    added = added_flags(args.checkpoint)
    program = find_program(args.command, added[:2])
    description = program.description
    check_program(args, program)
    seconds = time_limit(args, description.least_seconds)
    chosen = choose_nodes(args.sweep or args.nodelist, args.exclude)
    queues = Queues(seconds, continues=bool(args.checkpoint))
    sites: dict[int, Site] = {}
    jobs: list[Job] = []
    tried: set[int] = set()
    for name, nodes, hosts in shapes(args, chosen.listed):
        site = sites[nodes] = sites.get(nodes) or site_for(args, nodes, seconds)
        if not (site.is_generic or args.account):
            raise InputError(f"--account is needed at {site.name}")
        command = copy.deepcopy(program.command)
        if args.weak:
            first_ranks = jobs[0].nodes * jobs[0].site.ranks_per_node if jobs else 0
            grow(command, description, nodes * site.ranks_per_node / first_ranks if jobs else 1)
        if description.program and site.text["launcher"] and nodes not in tried:
            tried.add(nodes)
            ask(command.words[command.start :] + added, nodes * site.ranks_per_node)
        if name != args.name:
            give_own_files(command, description, name)
        queue = queue_for(args, site, nodes, queues)
        job = Job(name, site, nodes, hosts, chosen.excluded, queue, seconds, command, description)
        jobs.append(job)
    if all(len(job.hosts) == job.nodes for job in jobs):
        chosen.require_exclusions_used()
    if spare := [] if args.sweep else chosen.listed[max(job.nodes for job in jobs) :]:
        ignored(f"{hostlist.compress(spare)[:200]} in --nodelist, since no job needs so many nodes")
    if any(
        not job.site.text["launcher"] and job.nodes * job.site.ranks_per_node > 1 for job in jobs
    ):
        warn(f"{args.site} sets no launcher, so the command must start the ranks itself")
    return jobs
