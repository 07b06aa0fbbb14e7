#!/usr/bin/env python3
"""Measure whole programs: against a peer, through MPI, and by case, ranks, grid and file size."""

import argparse
import json
import math
import os
import random
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

CASES = ["thermal", "collision", "density-current", "gravity-waves", "injection"]


def report(command: str, *flags: object) -> dict[str, Any]:
    """Run a Squall program, and return its report with the peak memory in bytes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.json")
        words = [*shlex.split(command), *map(str, flags), "--quiet", "--report", str(path)]
        _, status, usage = os.wait4(os.posix_spawnp(words[0], words, os.environ), 0)
        if status != 0:
            raise SystemExit(f"{shlex.join(words)} failed")
        return {**json.loads(path.read_text()), "peak_bytes": usage.ru_maxrss * 1024}


def peer_seconds(command: str, nx: int) -> float:
    """Run miniWeather, and return the time of its loop after checking its grid."""
    output = subprocess.run(shlex.split(command), check=True, capture_output=True, text=True).stdout
    seconds = re.search(r"CPU Time: (\S+)", output)
    if not seconds or not re.search(rf"nz_glob: +{nx} +{nx // 2}\b", output):
        raise SystemExit(f"{command} is not a miniWeather built for {nx} x {nx // 2}")
    return float(seconds.group(1))


def versus(args: argparse.Namespace) -> None:
    """Nanoseconds a cell a step, in turns, for the peers and for each case."""
    cell_steps = args.nx * (args.nx // 2) * math.ceil(args.time / (1.5 * 20000 / args.nx / 450))
    times: dict[str, list[float]] = {name: [] for name in [*args.peer, *CASES]}
    reports = {}
    for turn in range(args.rounds):
        for peer in args.peer:
            times[peer].append(1e9 * peer_seconds(peer, args.nx) / cell_steps)
        # The run after a peer's can be slow to get its memory, so the cases take turns there.
        for case in CASES[turn % len(CASES) :] + CASES[: turn % len(CASES)]:
            flags = ["--case", case, "--nx", args.nx, "--time", args.own_time or args.time]
            reports[case] = report(args.command, *flags)
            times[case].append(1e9 / reports[case]["metrics"]["cell_steps_per_second"])
    median = {name: statistics.median(values) for name, values in times.items()}
    best_peer = min(median[peer] for peer in args.peer)
    for name, values in times.items():
        spread = f"({min(values):.4g} to {max(values):.4g})"
        print(f"{median[name]:9.4g} ns {spread:22} {best_peer / median[name]:6.2f} x  {name}")
    metrics = reports["thermal"]["metrics"]
    arithmetic = metrics["flops_per_second"] / metrics["peak_flops_per_second"]
    print(f"thermal: {metrics['share_of_bandwidth']:.0%} of the measured copy bandwidth,", end=" ")
    print(f"{arithmetic:.0%} of the measured multiply-add rate")


def storm(args: argparse.Namespace) -> None:
    """The seconds of the storm's time loop, in turns with a peer that runs the same problem."""
    ours, theirs = [], []
    for _ in range(args.rounds):
        done = subprocess.run(args.peer, shell=True, check=True, capture_output=True, text=True)
        found = [re.search(pattern, done.stdout) for pattern in [args.seconds, *args.less]]
        whole, *parts = (float(match[1]) if match else math.nan for match in found)
        if math.isnan(whole + sum(parts)):
            raise SystemExit(f"a pattern is not in the output of {args.peer}")
        theirs.append(whole - sum(parts))
        run = report(args.command)
        timed = [timer["max"] for timer in run["timers"] if timer["name"] == args.timer]
        if args.timer and not timed:
            raise SystemExit(f"{args.command} has no timer {args.timer}")
        ours.append(sum(timed) if args.timer else run["metrics"]["seconds"])
    for name, seconds in (("peer", theirs), ("Squall", ours)):
        print(
            f"{name}: {statistics.median(seconds):.4g} s ({min(seconds):.4g} to {max(seconds):.4g})"
        )
    print(f"ratio: {statistics.median(theirs) / statistics.median(ours):.2f} x")


def loopback(args: argparse.Namespace) -> None:
    """The share of its speed that one rank keeps when its halos and sums go through MPI."""
    variants: dict[str, list[str]] = {"alone": []}
    variants |= {way: ["--loopback", "--gpu-aware", way] for way in args.gpu_aware}
    runs: dict[str, list[dict[str, Any]]] = {name: [] for name in variants}
    for _ in range(args.rounds):
        for name, flags in variants.items():
            runs[name].append(report(args.command, *flags))
    if len({run["digest"] for some in runs.values() for run in some}) > 1:
        raise SystemExit("the digests differ")
    rates = {
        name: statistics.median(run["metrics"][run["figure_of_merit"]] for run in some)
        for name, some in runs.items()
    }
    for name, rate in rates.items():
        path = name if name == "alone" else runs[name][0]["machine"]["mpi_mode"]
        print(f"{path:8} {rate:.4g} {runs[name][0]['figure_of_merit']} {rate / rates['alone']:.1%}")


def study(*words: object) -> None:
    """Run squall-study from this checkout."""
    tools = str(Path(__file__).resolve().parents[1] / "tools")
    path = os.pathsep.join(filter(None, [tools, os.environ.get("PYTHONPATH")]))
    command = [sys.executable, "-B", "-m", "squall_tools.study", *map(str, words)]
    if subprocess.run(command, env=os.environ | {"PYTHONPATH": path}).returncode != 0:
        raise SystemExit(1)


def scaling(args: argparse.Namespace) -> None:
    """Strong and then weak scaling, through squall-study."""
    flags = ["--nx", args.nx, "--steps", args.steps, "--ranks", *args.ranks]
    study("scaling", args.command, *flags)
    study("scaling", args.command, *flags, "--weak")


def convergence(args: argparse.Namespace) -> None:
    """The order of convergence of theta, through squall-study."""
    study("convergence", args.command, "--aspect", args.aspect, "--grids", *args.grids)


def reader(args: argparse.Namespace) -> None:
    """The speed and memory of the Matrix Market reader, on banded files of growing size."""
    rng = random.Random(1)
    values = [f"{rng.uniform(-1, 1):.16e}" for _ in range(1009)]
    for entries in args.entries:
        rows = entries // 10
        with tempfile.NamedTemporaryFile("w", suffix=".mtx") as file:
            file.write(f"%%MatrixMarket matrix coordinate real general\n{rows} {rows} {entries}\n")
            for n in range(entries):
                file.write(
                    f"{(n // 10 + n % 10 * 37) % rows + 1} {n // 10 + 1} {values[n % 1009]}\n"
                )
            file.flush()
            result = report(args.command, "--matrix", file.name, "--repeats", 1)
            megabytes = os.path.getsize(file.name) / 1e6
        seconds = {timer["name"]: timer["max"] for timer in result["timers"]}
        print(
            f"{entries} entries: {seconds['read']:.2f} s, {megabytes / seconds['read']:.0f} MB/s "
            f"({megabytes / seconds['parse']:.0f} MB/s before assembly), "
            f"peak {result['peak_bytes'] / 1e6:.0f} MB"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    sub = {}
    for function in (versus, storm, loopback, scaling, convergence, reader):
        sub[function] = commands.add_parser(function.__name__, help=function.__doc__)
        sub[function].add_argument("command", help="how to start the Squall program, in quotes")
        sub[function].set_defaults(function=function)
    sub[versus].add_argument("--peer", action="append", required=True, help="a miniWeather command")
    sub[versus].add_argument("--nx", type=int, required=True, help="as the peers were built")
    sub[versus].add_argument("--time", type=float, required=True, help="as the peers were built")
    sub[versus].add_argument("--own-time", type=float, help="a longer time for Squall's runs")
    for function in (versus, storm, loopback):
        sub[function].add_argument("--rounds", type=int, default=3)
    sub[storm].add_argument("--peer", required=True, help="a shell command")
    sub[storm].add_argument("--seconds", required=True, help="a pattern whose group is its time")
    sub[storm].add_argument("--less", action="append", default=[], help="one of a time to take off")
    sub[storm].add_argument("--timer", help="Squall's timer that counts, if not the whole loop")
    sub[loopback].add_argument("--gpu-aware", nargs="+", choices=["on", "off"], default=["off"])
    sub[scaling].add_argument("--ranks", type=int, nargs="+", default=[1, 2, 4, 8, 16])
    sub[scaling].add_argument("--nx", type=int, default=2048)
    sub[scaling].add_argument("--steps", type=int, default=60)
    sub[convergence].add_argument("--grids", type=int, nargs="+", required=True, help="doubling nx")
    sub[convergence].add_argument("--aspect", type=int, default=2, help="nx / nz")
    sub[reader].add_argument("--entries", type=int, nargs="+", default=[3_000_000, 30_000_000])
    args = parser.parse_args()
    args.function(args)


if __name__ == "__main__":
    main()
