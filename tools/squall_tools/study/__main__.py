"""The command line of squall-study."""

import argparse
import csv
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from ..files import check_outputs, replacing
from . import InputError, convergence, scaling
from .table import Row, print_row

EXAMPLES = """examples:
  squall-study convergence "squall-weather --case exact-wave --walls linear" --grids 40 80 160
  squall-study scaling "mpiexec -n {} squall-weather" --nx 2048 --steps 60 --weak"""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def count(word: str) -> int:
    if int(word) < 1:
        raise ValueError(word)
    return int(word)


def ratio(word: str) -> float:
    if not 0 < float(word) < 1e9:
        raise ValueError(word)
    return float(word)


def parse() -> argparse.Namespace:
    parser = Parser(
        prog="squall-study",
        description="Runs a mini-app on finer grids or on more ranks, and prints a table.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    studies = parser.add_subparsers(dest="study", required=True)
    by_grid = studies.add_parser("convergence", help=convergence.__doc__)
    by_ranks = studies.add_parser("scaling", help=scaling.__doc__)
    for study in (by_grid, by_ranks):
        study.add_argument("command", help="how to start the program, in quotes")
        study.add_argument("--csv", type=Path, metavar="FILE", help="also write the table there")

    add = by_grid.add_argument
    add(
        "--grids",
        type=count,
        nargs="+",
        required=True,
        metavar="N",
        help="cells along the first axis, each twice the last",
    )
    add("--aspect", type=ratio, help="the cells of the first axis over the last (the command's)")
    add("--variable", help="the field to compare (theta, or the first)")

    add = by_ranks.add_argument
    add("--ranks", type=count, nargs="+", default=[1, 2, 4, 8, 16], help="(1 2 4 8 16)")
    add("--nx", type=count, help="cells across; the grid keeps its shape (the command's)")
    add("--steps", type=count, help="of each run (the command's)")
    add("--weak", action="store_true", help="grow the problem with the ranks; --nx is for four")
    add("--independent", metavar="COMMAND", help="also run as many copies of this, each one rank")
    return parser.parse_args()


def rows_of(args: argparse.Namespace) -> Iterator[Row]:
    if args.study == "convergence":
        return convergence.study(args.command, args.grids, args.aspect, args.variable)
    return scaling.study(args.command, args.ranks, args.nx, args.steps, args.weak, args.independent)


def run(args: argparse.Namespace) -> None:
    check_outputs([args.csv] if args.csv else [], [])
    rows: list[Row] = []
    for row in rows_of(args):
        print_row(row, with_heading=not rows)
        rows.append(row)
    if args.csv:
        with replacing(args.csv) as partial, partial.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)


def main() -> int:
    try:
        run(parse())
    except (InputError, OSError, ValueError) as error:
        print(f"squall-study: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
