#!/usr/bin/env python3
"""Rates squall-hpcg and a peer in turns, and prints the ratio of their median ratings.

Each is given as a whole command, with its launcher and its size. A peer is any program that prints
HPCG's final summary, or writes it to a file in its working folder."""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

RATING = re.compile(r"HPCG result is VALID with a GFLOP/s rating of=(\S+)")


def rating_of(command: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True)
        written = (path.read_text(errors="replace") for path in Path(folder).glob("*.txt"))
        found = RATING.search("\n".join([done.stdout, *written]))
    if done.returncode != 0 or not found:
        sys.exit(f"{done.stderr}hpcg.py: there is no valid result from: {command}")
    return float(found[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ours", metavar="COMMAND")
    parser.add_argument("peer", metavar="PEER", help="it runs in an empty folder, like COMMAND")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    rounds = [(rating_of(args.ours), rating_of(args.peer)) for _ in range(max(args.rounds, 1))]
    ours, peer = (statistics.median(ratings) for ratings in zip(*rounds, strict=True))
    print(f"{ours:.4g} GFLOP/s against {peer:.4g}: {ours / peer:.2f} times")


if __name__ == "__main__":
    main()
