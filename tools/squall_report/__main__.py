"""The command line of squall-report."""

import argparse
import functools
import io
import math
import sys
from pathlib import Path
from typing import NoReturn

from squall_files import check_outputs, replacing, spreadsheet
from squall_files.reports import find_report, read_report
from squall_files.runs import Run, read_run

from . import TOO_SLOW, InputError, campaign, compare, table


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def ratio(word: str) -> float:
    if not 0 < float(word) < math.inf:
        raise ValueError(word)
    return float(word)


def parse() -> argparse.Namespace:
    parser = Parser(prog="squall-report", description="Compares, joins and signs off JSON reports.")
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

    campaign.add_commands(commands)
    return parser.parse_args()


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


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args = parse()
        commands = {"compare": compare_runs, "table": tabulate, **campaign.COMMANDS}
        return commands[args.command](args)
    except (InputError, OSError, ValueError) as error:
        print(f"squall-report: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
