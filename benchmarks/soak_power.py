#!/usr/bin/env python3
"""Watch the first GPU's power and utilisation from outside, under a peer's load and in a soak."""

import argparse
import shlex
import statistics
import subprocess
import tempfile
import time

QUERY = ["nvidia-smi", "--id=0", "--query-gpu=power.draw,utilization.gpu", "--format=csv,noheader"]
SETTLING_SECONDS = 2  # The power that the driver gives is a mean over the last second.


def watch(words: list[str], first_line: str, seconds: float) -> tuple[float, float]:
    """Return the mean watts and per cent of a load that prints `first_line` as it begins."""
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, text=True) as load,
    ):
        assert load.stdout
        if not any(line.startswith(first_line) for line in load.stdout):
            raise SystemExit(f"{shlex.join(words)} ended before its load began")
        time.sleep(SETTLING_SECONDS)
        with subprocess.Popen([*QUERY, "--loop-ms=50"], stdout=subprocess.PIPE, text=True) as meter:
            time.sleep(seconds - 2 * SETTLING_SECONDS)
            meter.terminate()
            lines = [line.split() for line in meter.communicate()[0].splitlines()]
        load.communicate()
    if load.returncode != 0:
        raise SystemExit(f"{shlex.join(words)} failed")
    readings = [(float(line[0]), float(line[2])) for line in lines if len(line) == 4]
    watts, busy = zip(*readings, strict=True)
    return statistics.mean(watts), statistics.mean(busy)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help='as in "squall-accept --level full"')
    parser.add_argument(
        "--peer",
        required=True,
        help="a command that prints a line, then runs DGEMM for as many seconds as its argument",
    )
    parser.add_argument("--seconds", type=float, default=60, help="of each load (60)")
    args = parser.parse_args()
    duration = str(args.seconds)
    peer = watch([*shlex.split(args.peer), duration], "", args.seconds)
    soak = watch([*shlex.split(args.command), "--duration", duration], "soak round", args.seconds)
    for name, (watts, busy) in (("peer", peer), ("soak", soak)):
        print(f"{name}: {watts:.0f} W ({watts / peer[0]:.1%} of the peer's), {busy:.1f}% busy")


if __name__ == "__main__":
    main()
