#!/usr/bin/env python3
"""Solves with each matrix under both preconditioners, and prints a table in Markdown.

A matrix is a Matrix Market file or a recipe of --generate. The times include the set-up."""

import argparse
import re
from pathlib import Path
from typing import Any

from measure import report


def solve(program: str, matrix: str, preconditioner: str) -> dict[str, Any]:
    source = "--matrix" if Path(matrix).exists() else "--generate"
    flags = ["--solve", "cg", "--preconditioner", preconditioner, "--repeats", 5]
    return dict(report(program, source, matrix, *flags)["metrics"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matrices", nargs="+", metavar="MATRIX")
    parser.add_argument("--program", default="squall-spmv")
    args = parser.parse_args()
    print("| matrix | rows | colours | iterations, Jacobi | GS | ms, Jacobi | GS |")
    print("|---" * 7 + "|")
    for matrix in args.matrices:
        both = [solve(args.program, matrix, name) for name in ("jacobi", "gauss-seidel")]
        cells = [
            f"`{Path(matrix).stem}`",
            both[0]["rows"],
            re.findall(r"\d+", both[1]["format"])[0],
        ]
        cells += [each["iterations"] for each in both]
        cells += [f"{1e3 * each['seconds_to_solution']:.1f}" for each in both]
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
