"""Turns the flags into jobs: one, a scaling series, or a sweep over a list of nodes."""

import argparse
import copy
import math
import os
from typing import Dict, Iterator, List, NamedTuple, Tuple

from squall_files import hostlist

from . import InputError, warn
from .command import Command
from .flags import seconds_of
from .growth import grow
from .queues import Queues
from .site import COUNTS, Site, find_site

WRITTEN = ["output", "checkpoint", "html", "junit", "metrics", "nodecheck", "save-baseline"]
AROUND_A_SOAK = 15 * 60  # seconds for an acceptance run's other phases
MOST_JOBS = 100_000


class Job(NamedTuple):
    name: str
    site: Site
    nodes: int
    hosts: List[str]  # that must be among its nodes
    excluded: List[str]
    queue: str
    seconds: int
    command: Command


def time_limit(args: argparse.Namespace, command: Command) -> int:
    soak = command.number("duration", 0) if command.app == "accept" else 0
    if not args.time:
        return 60 * max(30, math.ceil((soak + AROUND_A_SOAK) / 60))
    seconds = seconds_of(args.time)
    if seconds < 60:
        raise InputError(f'--time "{args.time}" must be at least a minute')
    if seconds <= soak:
        raise InputError(f'--time "{args.time}" would end the job within its soak of {soak:g} s')
    return seconds


def site_for(args: argparse.Namespace, nodes: int, seconds: int) -> Site:
    if not args.site:
        raise InputError("--site is needed; see --list-sites")
    changes = {key: getattr(args, key) for key in COUNTS if getattr(args, key)}
    return Site(find_site(args.site), nodes, seconds, changes)


def sweep(hosts: List[str], size: int) -> List[List[str]]:
    """Groups that cover the hosts. The last reaches back into the one before, to be as large."""
    if size > len(hosts):
        raise InputError(f"--sweep has {len(hosts)} nodes, which is fewer than --nodes {size}")
    if len(hosts) > size * MOST_JOBS:
        raise InputError(f"--sweep would make more than the limit of {MOST_JOBS} jobs")
    starts = [min(start, len(hosts) - size) for start in range(0, len(hosts), size)]
    return [hosts[start : start + size] for start in starts]


def shapes(args: argparse.Namespace, excluded: List[str]) -> Iterator[Tuple[str, int, List[str]]]:
    """The name, the number of nodes and the named nodes of each job."""
    listed = args.sweep or args.nodelist
    off = set(excluded)
    hosts = (
        [host for host in dict.fromkeys(hostlist.read(listed)) if host not in off] if listed else []
    )
    if listed and not hosts:
        raise InputError("--exclude leaves none of the listed nodes")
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


def give_own_files(command: Command, name: str) -> None:
    """The jobs of a series may run at the same time, so out/run.nc becomes out/run-NAME.nc."""

    def tagged(path: str) -> str:
        stem, suffix = os.path.splitext(path)
        return f"{stem}-{name}{suffix}"

    report = command.flag("report")
    command.set("report", tagged(report) if report else f"{name}.json")
    for key in WRITTEN:
        path = command.setting(key)
        if path:
            command.set(key, tagged(path))


def check_command(args: argparse.Namespace, command: Command) -> None:
    if args.checkpoint and command.app not in ("", "weather"):
        raise InputError(
            f"--continue needs squall-weather, since squall-{command.app} writes no checkpoint"
        )
    if args.strong and command.app == "suite":
        raise InputError("squall-suite gives each rank the same work, so its series is --weak")
    if command.deck_name and not command.deck_path and not args.weak:
        warn(
            f"the deck {command.deck_name} is not here, so its settings are not taken into account"
        )


def plan(args: argparse.Namespace) -> List[Job]:
    if not args.command:
        raise InputError("no command is given after --")
    given = Command(args.command)
    check_command(args, given)
    seconds = time_limit(args, given)
    excluded = hostlist.read(args.exclude) if args.exclude else []
    queues = Queues(seconds, continues=bool(args.checkpoint))
    sites: Dict[int, Site] = {}
    jobs: List[Job] = []
    for name, nodes, hosts in shapes(args, excluded):
        site = sites[nodes] = sites.get(nodes) or site_for(args, nodes, seconds)
        if not (site.is_generic or args.account):
            raise InputError(f"--account is needed at {site.name}")
        command = copy.deepcopy(given)
        if args.weak:
            first_ranks = jobs[0].nodes * jobs[0].site.ranks_per_node if jobs else 0
            grow(command, nodes * site.ranks_per_node / first_ranks if jobs else 1)
        if name != args.name:
            give_own_files(command, name)
        if args.reservation and site.scheduler == "pbs":
            if args.queue:
                raise InputError("--queue and --reservation exclude each other under PBS")
            queue = args.reservation  # There a reservation is a queue.
        else:
            queue = queues.choose(site.limits, nodes, args.queue or site.text["queue"])
        jobs.append(Job(name, site, nodes, hosts, excluded, queue, seconds, command))
    if any(
        not job.site.text["launcher"] and job.nodes * job.site.ranks_per_node > 1 for job in jobs
    ):
        warn(f"{args.site} sets no launcher, so the command must start the ranks itself")
    return jobs
