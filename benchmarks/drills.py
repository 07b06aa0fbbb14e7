#!/usr/bin/env python3
"""Count how often squall-accept names an injected fault, and how often it blames healthy ranks."""

import argparse
import json
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

# The flags of each drill, and the verdict that it must end with. The faulty rank is always rank 1.
DRILLS = {
    "healthy": ("--duration 2", "pass"),
    "flip": ("--inject flip:1", "wrong"),
    "link": ("--inject link:1", "wrong"),
    "memory": ("--inject memory:1", "wrong"),
    "transient": ("--inject transient:1 --duration 2", "wrong"),
    "hang": ("--inject hang:1 --watchdog 3", "incomplete"),
    "die": ("--inject die:1", "incomplete"),
    "slow": ("--inject slow:1", "slow"),
    "slow10": ("--inject slow:1:10", "slow"),
}


def goes_right(command: str, drill: str) -> bool:
    """Run a drill once. Print what it found if that is not the right verdict and rank alone."""
    flags, verdict = DRILLS[drill]
    with tempfile.TemporaryDirectory() as folder:
        words = [*shlex.split(command), *flags.split(), "--report", "report.json"]
        subprocess.run(words, cwd=folder, capture_output=True, check=False)
        report = json.loads(Path(folder, "report.json").read_text())
    named = [suspect["rank"] for suspect in report["suspects"]]
    if (report["verdict"], named) == (verdict, [] if drill == "healthy" else [1]):
        return True
    print(f"  {drill}: {report['verdict']}", *report["suspects"], *report["doubts"], flush=True)
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help='as in "mpiexec -n 4 --bind-to core squall-accept"')
    parser.add_argument("--only", nargs="+", choices=DRILLS, default=list(DRILLS))
    parser.add_argument("--runs", type=int, default=10, help="twice as many are healthy (10)")
    args = parser.parse_args()
    failures = 0
    for drill in args.only:
        runs = args.runs * (2 if drill == "healthy" else 1)
        start = time.monotonic()
        right = sum(goes_right(args.command, drill) for _ in range(runs))
        seconds = (time.monotonic() - start) / runs
        print(f"{drill:<10} {right} of {runs} right, {seconds:.1f} s each", flush=True)
        failures += runs - right
    return 1 if failures else 0


if __name__ == "__main__":
    raise SystemExit(main())
