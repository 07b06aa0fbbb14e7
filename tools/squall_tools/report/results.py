"""The commands of squall-report that take the reports of any program."""

import argparse
import functools
import importlib
import math
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ..files import check_outputs, replacing, spreadsheet, write_text
from ..files.reports import find_report, read_report
from ..files.runs import Run, read_run, run_of
from . import TOO_SLOW, InputError, compare, explain, gate, prometheus, table, trend, verify


def ratio(word: str) -> float:
    if not 0 < float(word) < math.inf:
        raise ValueError(word)
    return float(word)


def picture(word: str) -> Path:
    return Path(word) if Path(word).suffix else Path(f"{word}.png")


def add_commands(commands: Any) -> None:
    def command(name: str, about: str) -> Any:
        return commands.add_parser(name, help=about, description=about).add_argument

    one = "a report, or the name of one that came with Squall"
    add = command("compare", "Puts the rates of two runs of one problem side by side.")
    add("a", metavar="A.json", help=one)
    add("b", metavar="B.json", help="likewise")
    add(
        "--fail-below",
        type=ratio,
        metavar="RATIO",
        help="exit with 5 if a B / A is below this beyond the noise, and with 1 if that is unsure",
    )

    add = command(
        "verify",
        "Says whether a report is a valid result. It finds mistakes and edits, "
        "but not a determined forger.",
    )
    add("reports", nargs="+", metavar="REPORT.json", help=one)

    add = command("explain", "Says where the time of a run went, or why two runs differ.")
    add("a", metavar="REPORT.json", help=one)
    add("b", nargs="?", metavar="OTHER.json", help="likewise")
    add("--output", type=picture, metavar="FILE.png", help="also draw the shares and a roofline")

    add = command("trend", "Shows each figure over time, and says when it changed and with what.")
    add("reports", nargs="+", metavar="REPORT.json", help="of any programs")
    add("--output", type=picture, metavar="FILE.png", help="also draw the figures")
    add("--prometheus", type=Path, metavar="FILE.prom", help="write metrics for node_exporter")
    add(
        "--fail-on-bad-news",
        action="store_true",
        help="exit with 2 for a wrong run, 5 for a loss of speed, and 1 if the last did not finish",
    )

    add = command(
        "table",
        "Makes a table with a row for each run, of all its settings, metrics and machine facts.",
    )
    add("reports", nargs="+", metavar="REPORT.json", help="of any programs")
    add("--csv", type=Path, metavar="FILE", help="write it here, and do not print it")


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
    lines = [compare.text([args.a, args.b], a, b)]
    for letter, name in (("A", args.a), ("B", args.b)):
        findings = verify.undamaged(find_report(name))
        lines += [f"{letter} is not a valid result: {each}." for each in findings.breaches]
        lines += [f"Of {letter}, note that {each}." for each in findings.marks]
    print(*lines[:1], *[""] * (len(lines) > 1), *lines[1:], sep="\n", flush=True)
    if not args.fail_below:
        return 0
    lost, doubts = gate.judge(a, b, args.fail_below)
    if lost:
        listed = ", ".join(f"{pair.name} ({pair.ratio:.4g})" for pair in lost)
        print(f"squall-report: B / A is below {args.fail_below:g} for {listed}", file=sys.stderr)
        return TOO_SLOW
    if doubts:
        raise InputError(gate.doubt_text(doubts, args.fail_below))
    return 0


def verify_reports(args: argparse.Namespace) -> int:
    invalid = []
    for name in args.reports:
        findings = verify.verify(find_report(name))
        print(verify.text(name, findings), flush=True)
        invalid += [(name, fault) for fault in [*findings.damage, *findings.breaches][:1]]
    if invalid:
        others = f"; {len(invalid) - 1} more are not valid either" * (len(invalid) > 1)
        raise InputError(f"{invalid[0][0]} is not a valid result: {invalid[0][1]}{others}")
    return 0


def pictures_for(output: Path | None, inputs: list[Path]) -> Any:
    """The module that draws, if there is something to draw."""
    if not output:
        return None
    check_outputs([output], inputs)
    try:
        return importlib.import_module(".pictures", __package__)
    except ImportError as error:
        raise InputError(f"--output needs matplotlib, or SQUALL_PYTHON set: {error}") from error


def explain_runs(args: argparse.Namespace) -> int:
    names = [name for name in (args.a, args.b) if name is not None]
    paths = [find_report(name) for name in names]
    pictures = pictures_for(args.output, paths)
    accounts = list(map(explain.account_of, names, paths))
    print(explain.pair_text(*accounts) if accounts[1:] else explain.text(accounts[0]))
    if pictures:
        pictures.explanation(accounts, args.output)
        print(f"wrote {args.output}")
    return 0


def dated(name: str, path: Path) -> trend.Dated | None:
    run = read_report(path, run_of)
    if not run:
        cause = "it is no report of a run"
    elif run.problem.get("injected"):
        cause = "it had an injected fault"
    elif run.verdict in ("pass", "slow") and not run.figures:
        cause = "it has no valid speed"
    else:
        cause = "" if run.date else "it has no date"
    if not run or cause:
        print(f"{path} is left out: {cause}", file=sys.stderr)
        return None
    try:
        date = datetime.fromisoformat(run.date)
    except ValueError as error:
        raise InputError(f"{path} has a date that is none: {run.date[:40]}") from error
    return trend.Dated(name, date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC), run)


def show_trends(args: argparse.Namespace) -> int:
    paths = {find_report(name).resolve(): (name, find_report(name)) for name in args.reports}
    check_outputs([path for path in (args.output, args.prometheus) if path], list(paths))
    pictures = pictures_for(args.output, list(paths))
    runs = [run for name, path in paths.values() if (run := dated(name, path))]
    if not runs:
        raise InputError("none of the files is a report of a timed run")
    all_series = trend.series_of(runs)
    print(*map(trend.text, all_series), sep="\n\n", flush=True)
    if args.prometheus:
        write_text(args.prometheus, prometheus.of_trends(all_series))
    if pictures:
        pictures.trends(all_series, args.output)
        print(f"wrote {args.output}")
    code, cause = trend.bad_news(all_series) if args.fail_on_bad_news else (0, "")
    if code:
        print(f"squall-report: {cause}", file=sys.stderr)
    return code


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


COMMANDS = {
    "compare": compare_runs,
    "verify": verify_reports,
    "explain": explain_runs,
    "trend": show_trends,
    "table": tabulate,
}
