"""The command line of squall-report."""

import argparse
import functools
import math
import os
import sys
from pathlib import Path
from typing import NoReturn

from squall_files import check_outputs, hostlist, replacing, spreadsheet
from squall_files.reports import find_report, read_report
from squall_files.runs import Run, read_run

from . import InputError, compare, fleet, page, table
from .jobs import Job, read_job

TOO_SLOW = 5


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def ratio(word: str) -> float:
    if not 0 < float(word) < math.inf:
        raise ValueError(word)
    return float(word)


def parse() -> argparse.Namespace:
    parser = Parser(prog="squall-report", description="Compares, tabulates and joins JSON reports.")
    commands = parser.add_subparsers(dest="command", required=True)
    about = "Puts the rates of two runs of one problem side by side."
    add = commands.add_parser("compare", help=about, description=about).add_argument
    add("a", metavar="A.json", help="a report, or the name of one that came with Squall")
    add("b", metavar="B.json", help="likewise")
    add("--fail-below", type=ratio, metavar="RATIO", help="exit with 5 if any B / A is below this")

    about = "Makes a table with a row for each run, of all its settings, metrics and machine facts."
    add = commands.add_parser("table", help=about, description=about).add_argument
    add("reports", nargs="+", metavar="REPORT.json", help="of any programs")
    add("--csv", type=Path, metavar="FILE", help="write it here, and do not print it")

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


def timed_run(name: str) -> Run:
    path = find_report(name)
    run = read_run(path)
    if run.verdict not in ("pass", "slow"):
        raise InputError(f"{path} has no speed to compare, since its verdict is {run.verdict}")
    if not run.figures:
        raise InputError(f"{path} has no speed to compare, since it timed no work")
    return run


def compare_runs(args: argparse.Namespace) -> int:
    a, b = timed_run(args.a), timed_run(args.b)
    print(compare.text([args.a, args.b], a, b), flush=True)
    slow = [pair for pair in compare.pairs_of(a, b) if pair.ratio < (args.fail_below or 0)]
    if slow:
        listed = ", ".join(f"{pair.name} ({pair.ratio:.4g})" for pair in slow)
        print(f"squall-report: B / A is below {args.fail_below:g} for {listed}", file=sys.stderr)
    return TOO_SLOW if slow else 0


def tabulate(args: argparse.Namespace) -> int:
    paths = [find_report(name) for name in args.reports]
    check_outputs([args.csv] if args.csv else [], paths)
    rows = []
    for path in paths:
        if row := read_report(path, functools.partial(table.row_of, path)):
            rows.append(row)
        else:
            print(f"{path} is left out: it is no report of a run", file=sys.stderr)
    if not rows:
        raise InputError("none of the files is a report of a run")
    if not args.csv:
        spreadsheet.write_rows(sys.stdout, table.table(rows))
        return 0
    with (
        replacing(args.csv) as partial,
        partial.open("w", newline="", encoding="utf-8", errors="replace") as file,
    ):
        spreadsheet.write_rows(file, table.table(rows))
    return 0


def merge(args: argparse.Namespace) -> int:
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
    return 0


def main() -> int:
    try:
        args = parse()
        return {"compare": compare_runs, "table": tabulate, "merge": merge}[args.command](args)
    except (InputError, OSError, ValueError) as error:
        print(f"squall-report: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
