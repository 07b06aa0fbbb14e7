"""The commands of squall-report that take the reports of an acceptance campaign."""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

from ..files import check_outputs, hostlist, replacing
from . import TOO_SLOW, InputError, fleet, page, peers, signoff, signoff_page, verify
from .contract import read_contract
from .draft import draft
from .jobs import Job, RatedRun, read_job_or_rated_run

MOST_LINES = 20


def percent(word: str) -> float:
    if not 0 <= float(word) < 100:
        raise ValueError(word)
    return float(word)


def add_commands(commands: Any) -> None:
    def add_common(add: Any) -> None:
        add("--html", type=Path, metavar="FILE", help="write a self-contained page")
        add("--nodes", metavar="LIST|FILE", help="all that should be tested, as in nid[001-128]")
        add(
            "--latest", action="store_true", help="let a later pass clear a node, as after a repair"
        )

    about = "Joins the jobs of an acceptance campaign into a history of each node."
    add = commands.add_parser("merge", help=about, description=about).add_argument
    add("reports", nargs="+", type=Path, metavar="REPORT.json", help="from squall-accept --report")
    add(
        "--suspects", type=Path, metavar="FILE", help="write the suspect nodes as a Slurm host list"
    )
    add("--untested", type=Path, metavar="FILE", help="the same for those that were never tested")
    add(
        "--tolerance", type=percent, metavar="PERCENT", help="the shortfall that is slow (20 to 30)"
    )
    add_common(add)

    about = "Drafts a contract from runs that you trust."
    both = "from squall-accept, squall-suite and squall-hpcg"
    add = commands.add_parser("contract", help=about, description=about).add_argument
    add("reports", nargs="+", type=Path, metavar="REPORT.json", help=both)
    add("--margin", type=percent, default=20, metavar="PERCENT", help="to allow below them (20)")
    add("--output", type=Path, metavar="FILE.toml", help="write it here, and do not print it")

    about = "Says of each clause of a contract whether the machine has met it."
    add = commands.add_parser("sign-off", help=about, description=about).add_argument
    add("contract", type=Path, metavar="CONTRACT.toml")
    add("reports", nargs="+", type=Path, metavar="REPORT.json", help=both)
    add_common(add)


def write(path: Path, text: str, may_be_edited: bool = False) -> None:
    with replacing(path, may_be_edited) as partial:
        partial.write_text(text, encoding="utf-8", errors="replace")


def read_runs(paths: list[Path], with_rated: bool = True) -> tuple[list[Job], list[RatedRun]]:
    """Both lists are in the order of their dates."""
    programs = "squall-accept" + ", squall-suite or squall-hpcg" * with_rated
    runs = []
    for path in {path.resolve(): path for path in paths}.values():
        run = read_job_or_rated_run(path)
        if run and (with_rated or isinstance(run, Job)):
            runs.append(run)
        else:
            print(f"{path} is left out: it is no report of {programs}", file=sys.stderr)
    if not runs:
        raise InputError(f"none of the files is a report of {programs}")
    runs.sort(key=lambda run: run.date)
    return [r for r in runs if isinstance(r, Job)], [r for r in runs if isinstance(r, RatedRun)]


def breaches_of(runs: list[Job], rated_runs: list[RatedRun]) -> dict[str, str]:
    """Refuses a changed report. Returns the rule that each rated run breaks, unless that
    run has failed by itself."""
    for job in runs:
        verify.undamaged(Path(job.file))
    found = ((run, verify.undamaged(Path(run.file)).breaches) for run in rated_runs)
    return {
        run.file: breaches[-1 if run.injected else 0]
        for run, breaches in found
        if breaches and (run.verdict == "pass" or run.injected)
    }


def listed_nodes(
    args: argparse.Namespace, outputs: list[Path | None], inputs: list[Path]
) -> list[str]:
    """Checks the outputs first, since the list may be in a file."""
    node_files = [Path(args.nodes)] if os.path.isfile(args.nodes or "") else []
    check_outputs([path for path in outputs if path], inputs + node_files)
    return [] if args.nodes is None else hostlist.read(args.nodes)


def merge(args: argparse.Namespace) -> int:
    if args.tolerance == 0:
        raise InputError("--tolerance must be above 0")
    expected = listed_nodes(args, [args.html, args.suspects, args.untested], args.reports)
    jobs, _ = read_runs(args.reports, with_rated=False)
    nodes = fleet.join(jobs, expected, args.latest)
    peers.compare_speeds(nodes, jobs, args.tolerance and args.tolerance / 100)
    peers.compare_inventories(nodes, jobs)

    if args.html:
        write(args.html, page.render(nodes, jobs))
    lists = {}
    for path, state in ((args.suspects, fleet.SUSPECT), (args.untested, fleet.NEVER_TESTED)):
        lists[state] = [(node.name, node.reason) for node in nodes if node.state == state]
        if path:
            write(path, page.host_list(nodes, state) + "\n" * bool(lists[state]))
    print(page.summary(nodes, jobs), page.coverage(nodes, jobs), sep="\n")
    for state, listed in (lists | page.remarks(nodes)).items():
        for name, reason in listed[:MOST_LINES]:
            print(f"  {name} ({state}): {reason}")
        if len(listed) > MOST_LINES:
            print(f"  and {len(listed) - MOST_LINES} more ({state})")
    return 0


def draft_contract(args: argparse.Namespace) -> int:
    check_outputs([args.output] if args.output else [], args.reports)
    jobs, rated_runs = read_runs(args.reports)
    for file, breach in breaches_of(jobs, rated_runs).items():
        raise InputError(f"{file} is not a valid result: {breach}")
    text = draft(jobs, rated_runs, args.margin)
    if not args.output:
        print(text, end="")
        return 0
    write(args.output, text, may_be_edited=True)
    return 0


def sign_off(args: argparse.Namespace) -> int:
    expected = listed_nodes(args, [args.html], [args.contract, *args.reports])
    contract = read_contract(args.contract)
    jobs, rated_runs = read_runs(args.reports)
    invalid = breaches_of(jobs, rated_runs)
    for file, breach in invalid.items():
        print(f"{file} is left out, as not a valid result: {breach}", file=sys.stderr)
    rated_runs = [run for run in rated_runs if run.file not in invalid]
    nodes = fleet.join(jobs, expected, args.latest)
    if expected:  # Nodes from outside the list must not make up the share.
        names = hostlist.short_names({*expected, *(node.name for node in nodes)})
        wanted = {names[name].lower() for name in expected}
        if others := [node.name for node in nodes if names[node.name].lower() not in wanted]:
            print(
                f"left out, as not among --nodes: {hostlist.compress(others)[:200]}",
                file=sys.stderr,
            )
        nodes = [node for node in nodes if names[node.name].lower() in wanted]
    rulings = signoff.Campaign(contract, nodes, jobs, args.latest).rulings(rated_runs)
    if args.html:
        write(
            args.html, signoff_page.render(args.contract, contract, rulings, [*jobs, *rated_runs])
        )
    print(signoff_page.text(contract, rulings))
    verdict = signoff.verdict_of(rulings)
    if verdict == signoff.UNTESTED:
        first = next(ruling for ruling in rulings if ruling.result == verdict)
        raise InputError(
            f"too many nodes are untested; the first such clause is {first.clause.name}"
        )
    return TOO_SLOW if verdict == signoff.MISSED else 0


COMMANDS = {"merge": merge, "contract": draft_contract, "sign-off": sign_off}
