"""The commands of squall-report that take the reports of an acceptance campaign."""

import argparse
import json
import os
import sys
from pathlib import Path
from typing import Any

from ..files import check_outputs, hostlist, write_text
from . import TOO_SLOW, WRONG, InputError, fleet, page, peers, prometheus, signoff_page
from .contract import read_contract
from .draft import draft
from .jobs import read_job_or_rated_run
from .ledger import Ledger
from .records import Job, RatedRun
from .rulings import MISSED, UNTESTED
from .signoff import SignOff
from .signoff_document import document_of

MOST_LINES = 20
PROGRAMS = "squall-accept, squall-suite or squall-hpcg"


def percent(word: str) -> float:
    if not 0 <= float(word) < 100:
        raise ValueError(word)
    return float(word)


def add_commands(commands: Any) -> None:
    def add_common(add: Any) -> None:
        add("--html", type=Path, metavar="FILE", help="write a self-contained page")
        add("--nodes", metavar="LIST|FILE", help="all that should be tested, as in nid[001-128]")
        add("--prometheus", type=Path, metavar="FILE.prom", help="write metrics for node_exporter")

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
    add("--latest", action="store_true", help="let a repeat of the failed test clear a node")
    add(
        "--fail-on-bad-news",
        action="store_true",
        help="exit with 2 for a wrong node, 5 for a slow or slowing one, and 1 for an untested one",
    )
    add_common(add)

    about = "Drafts a contract from runs that you trust."
    both = "from squall-accept, squall-suite and squall-hpcg"
    add = commands.add_parser("contract", help=about, description=about).add_argument
    add("reports", nargs="+", type=Path, metavar="REPORT.json", help=both)
    add("--margin", type=percent, default=20, metavar="PERCENT", help="to allow below them (20)")
    add("--output", type=Path, metavar="FILE.toml", help="write it here, and do not print it")

    about = "Says of each clause of a contract whether the machine has met it."
    parser = commands.add_parser("sign-off", help=about, description=about)
    add = parser.add_argument
    add("contract", type=Path, metavar="CONTRACT.toml")
    add("reports", nargs="+", type=Path, metavar="REPORT.json", help=both)
    add("--json", type=Path, metavar="FILE", help="write all that the page says")
    add_common(add)
    add = parser.add_mutually_exclusive_group().add_argument
    add(
        "--latest",
        action="store_true",
        help="let a repeat or a replacement clear a failure (default)",
    )
    add("--every-failure", action="store_true", help="let nothing clear one")


def read_runs(paths: list[Path], verified: bool) -> list[Job | RatedRun]:
    """A report that is given twice, under any name, counts once."""
    runs: dict[str, Job | RatedRun] = {}
    for path in {path.resolve(): path for path in paths}.values():
        if run := read_job_or_rated_run(path, verified):
            runs.setdefault(run.sha256, run)
        else:
            print(f"{path} is left out: it is no report of {PROGRAMS}", file=sys.stderr)
    if not runs:
        raise InputError(f"none of the files is a report of {PROGRAMS}")
    return list(runs.values())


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
    outputs = [args.html, args.suspects, args.untested, args.prometheus]
    expected = listed_nodes(args, outputs, args.reports)
    runs = read_runs(args.reports, verified=False)
    if not any(isinstance(run, Job) for run in runs):
        raise InputError("none of the files is a report of squall-accept")
    for run in (run for run in runs if isinstance(run, RatedRun)):
        print(f"{run.file} is left out: it is no report of squall-accept", file=sys.stderr)
    ledger = Ledger([run for run in runs if isinstance(run, Job)], expected)
    jobs = [run for run in ledger.runs if isinstance(run, Job)]
    nodes = fleet.join(ledger, args.latest)
    peers.compare_speeds(nodes, args.tolerance and args.tolerance / 100)
    peers.compare_inventories(nodes)

    if args.html:
        write_text(args.html, page.render(nodes, jobs))
    if args.prometheus:
        write_text(args.prometheus, prometheus.of_fleet(nodes))
    lists = {}
    for path, state in ((args.suspects, fleet.SUSPECT), (args.untested, fleet.NEVER_TESTED)):
        lists[state] = [(node.name, node.reason) for node in nodes if node.state == state]
        if path:
            write_text(path, page.host_list(nodes, state) + "\n" * bool(lists[state]))
    print(page.summary(nodes, jobs), page.coverage(nodes, jobs), sep="\n")
    for state, listed in (lists | page.remarks(nodes)).items():
        for name, reason in listed[:MOST_LINES]:
            print(f"  {name} ({state}): {reason}")
        if len(listed) > MOST_LINES:
            print(f"  and {len(listed) - MOST_LINES} more ({state})")
    return bad_news_of(nodes) if args.fail_on_bad_news else 0


def bad_news_of(nodes: list[fleet.Node]) -> int:
    for code, what, names in (
        (WRONG, "a wrong answer", [node.name for node in nodes if node.is_wrong]),
        (TOO_SLOW, "a suspect", [node.name for node in nodes if node.state == fleet.SUSPECT]),
        (TOO_SLOW, "slowing", [node.name for node in nodes if node.trend]),
        (1, "never tested", [node.name for node in nodes if node.state == fleet.NEVER_TESTED]),
    ):
        if names:
            print(f"squall-report: {what}: {hostlist.compress(names)[:200]}", file=sys.stderr)
            return code
    return 0


def draft_contract(args: argparse.Namespace) -> int:
    check_outputs([args.output] if args.output else [], args.reports)
    runs = read_runs(args.reports, verified=True)
    for run in (run for run in runs if run.breach and run.verdict == "pass"):
        raise InputError(f"{run.file} is not a valid result: {run.breach}")
    jobs = [run for run in runs if isinstance(run, Job)]
    text = draft(jobs, [run for run in runs if isinstance(run, RatedRun)], args.margin)
    if not args.output:
        print(text, end="")
        return 0
    write_text(args.output, text, may_be_edited=True)
    return 0


def sign_off(args: argparse.Namespace) -> int:
    outputs = [args.html, args.json, args.prometheus]
    expected = listed_nodes(args, outputs, [args.contract, *args.reports])
    contract = read_contract(args.contract)
    ledger = Ledger(read_runs(args.reports, verified=True), expected)
    for run in (run for run in ledger.runs if run.breach and run.verdict == "pass"):
        print(f"{run.file} is left out, as not a valid result: {run.breach}", file=sys.stderr)
    document = document_of(SignOff(contract, ledger, may_clear=not args.every_failure))
    if args.html:
        write_text(args.html, signoff_page.render(document))
    if args.json:
        write_text(args.json, json.dumps(document, allow_nan=False) + "\n")
    if args.prometheus:
        write_text(args.prometheus, prometheus.of_sign_off(document))
    print(signoff_page.text(document), flush=True)
    if document["verdict"] == UNTESTED:
        raise InputError(signoff_page.short(document["obstacles"][0]["what"]))
    return TOO_SLOW if document["verdict"] == MISSED else 0


COMMANDS = {"merge": merge, "contract": draft_contract, "sign-off": sign_off}
