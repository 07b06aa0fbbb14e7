#!/usr/bin/env python3
"""Counts the exit codes of squall-report compare --fail-below, for pairs of runs of one command."""

import argparse
import os
import shlex
import subprocess
import tempfile
from collections import Counter


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="in quotes, without --report")
    parser.add_argument("--pairs", type=int, default=40)
    parser.add_argument("--fail-below", default="0.9")
    parser.add_argument("--one-core", action="store_true", help="give each B only a single core")
    args = parser.parse_args()
    core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] * args.one_core
    codes: Counter[int] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        a, b = f"{folder}/a.json", f"{folder}/b.json"
        for _ in range(args.pairs):
            for start, report in (([], a), (core, b)):
                words = [*start, *shlex.split(args.command), "--quiet", "--report", report]
                subprocess.run(words, check=True)
            words = ["squall-report", "compare", a, b, "--fail-below", args.fail_below]
            codes[subprocess.run(words, stdout=subprocess.DEVNULL).returncode] += 1
    print(", ".join(f"exit code {code}: {count}" for code, count in sorted(codes.items())))


if __name__ == "__main__":
    main()
