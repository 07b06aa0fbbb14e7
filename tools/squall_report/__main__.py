"""The command line of squall-report."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path
from typing import NoReturn

from squall_files import check_outputs, replacing

from . import InputError, fleet, hostlist, page
from .jobs import Job, read_job


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def parse() -> argparse.Namespace:
    parser = Parser(prog="squall-report", description="Joins the JSON reports of many runs.")
    commands = parser.add_subparsers(dest="command", required=True)
    about = "Joins the jobs of an acceptance campaign into a history of each node."
    add = commands.add_parser("merge", help=about, description=about).add_argument
    add("reports", nargs="+", type=Path, metavar="REPORT.json", help="from squall-accept --report")
    add("--html", type=Path, metavar="FILE", help="write a self-contained page")
    add(
        "--suspects", type=Path, metavar="FILE", help="write the suspect nodes as a Slurm host list"
    )
    add("--untested", type=Path, metavar="FILE", help="the same for those that were never tested")
    add("--nodes", metavar="LIST|FILE", help="all that should be tested, as in nid[001-128]")
    add("--latest", action="store_true", help="let a later pass clear a node, as after a repair")
    return parser.parse_args()


def write(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8", errors="replace")


def read_jobs(paths: list[Path]) -> list[Job]:
    jobs = []
    for path in {path.resolve(): path for path in paths}.values():
        if job := read_job(path):
            jobs.append(job)
        else:
            print(f"{path} is left out: it is no report of squall-accept", file=sys.stderr)
    if not jobs:
        raise InputError("none of the files is a report of squall-accept")
    return sorted(jobs, key=lambda job: job.date)


def merge(args: argparse.Namespace) -> None:
    outputs = [path for path in (args.html, args.suspects, args.untested) if path]
    node_files = [Path(args.nodes)] if os.path.isfile(args.nodes or "") else []
    check_outputs(outputs, args.reports + node_files)
    expected = [] if args.nodes is None else hostlist.read(args.nodes)
    jobs = read_jobs(args.reports)
    nodes = fleet.join(jobs, expected, args.latest)

    if args.html:
        write(args.html, page.render(nodes, jobs))
    for path, state in ((args.suspects, fleet.SUSPECT), (args.untested, fleet.NEVER_TESTED)):
        names = page.host_list(nodes, state)
        if path:
            write(path, names + "\n" if names else "")
    print(page.summary(nodes, jobs))
    for state in (fleet.SUSPECT, fleet.NEVER_TESTED):
        listed = [node for node in nodes if node.state == state]
        for node in listed[:20]:
            print(f"  {node.name} ({state}): {node.reason}")
        if len(listed) > 20:
            print(f"  and {len(listed) - 20} more ({state})")


def main() -> int:
    try:
        merge(parse())
    except (InputError, OSError, ValueError) as error:
        print(f"squall-report: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
