#!/usr/bin/env python3
"""Measure whole programs: against a peer, by case, by rank count, by grid, and by file size."""

import argparse
import json
import math
import os
import random
import re
import shlex
import statistics
import subprocess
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
    for _ in range(args.rounds):
        for peer in args.peer:
            times[peer].append(1e9 * peer_seconds(peer, args.nx) / cell_steps)
        for case in reversed(CASES):
            flags = ["--case", case, "--nx", args.nx, "--time", args.own_time or args.time]
            metrics = report(args.command, *flags)["metrics"]
            times[case].append(1e9 / metrics["cell_steps_per_second"])
    median = {name: statistics.median(values) for name, values in times.items()}
    best_peer = min(median[peer] for peer in args.peer)
    for name, values in times.items():
        spread = f"({min(values):.4g} to {max(values):.4g})"
        print(f"{median[name]:9.4g} ns {spread:22} {best_peer / median[name]:6.2f} x  {name}")
    arithmetic = metrics["flops_per_second"] / metrics["peak_flops_per_second"]
    print(f"thermal: {metrics['share_of_bandwidth']:.0%} of the measured copy bandwidth,", end=" ")
    print(f"{arithmetic:.0%} of the measured multiply-add rate")


def scaling(args: argparse.Namespace) -> None:
    """Strong and weak scaling. The command has {} where the number of ranks goes."""
    for kind in ("strong", "weak"):
        first = 0.0
        for ranks in args.ranks:
            nx = args.nx if kind == "strong" else 2 * round(args.nx / 4 * math.sqrt(ranks))
            result = report(args.command.format(ranks), "--nx", nx, "--steps", args.steps)
            rate = result["metrics"]["cell_steps_per_second"]
            first = first or rate / ranks
            waiting = sum(t["mean"] for t in result["timers"] if t["name"] == "halo wait")
            print(
                f"{kind:6} {ranks:3} ranks, nx {nx:5}: {rate:.3g} cell steps/s, efficiency "
                f"{rate / ranks / first:.0%}, waiting {waiting / result['metrics']['seconds']:.0%}"
            )


def convergence(args: argparse.Namespace) -> None:
    """The order of convergence of theta, from each grid's distance to the next finer one."""
    import netCDF4

    fields = []
    for nx in args.grids:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "out.nc")
            flags = ["--nx", nx, "--nz", nx // args.aspect, "--output", path]
            metrics = report(args.command, *flags)["metrics"]
            with netCDF4.Dataset(path) as data:
                fields.append(data["theta"][-1])
        shown = {k: round(v, 3) for k, v in metrics.items() if re.match("front|theta_|w_", k)}
        print(f"nx {nx}: {shown}")
    previous = 0.0
    for coarse, fine in zip(fields, fields[1:], strict=False):
        rows, columns = coarse.shape
        error = math.sqrt(((fine.reshape(rows, 2, columns, 2).mean((1, 3)) - coarse) ** 2).mean())
        order = f", order {math.log2(previous / error):.2f}" if previous else ""
        print(f"nx {columns}: rms difference {error:.3g} K{order}")
        previous = error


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
    for function in (versus, scaling, convergence, reader):
        sub[function] = commands.add_parser(function.__name__, help=function.__doc__)
        sub[function].add_argument("command", help="how to start the Squall program, in quotes")
        sub[function].set_defaults(function=function)
    sub[versus].add_argument("--peer", action="append", required=True, help="a miniWeather command")
    sub[versus].add_argument("--nx", type=int, required=True, help="as the peers were built")
    sub[versus].add_argument("--time", type=float, required=True, help="as the peers were built")
    sub[versus].add_argument("--own-time", type=float, help="a longer time for Squall's runs")
    sub[versus].add_argument("--rounds", type=int, default=3)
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
