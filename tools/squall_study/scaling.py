"""How the speed grows with the number of ranks."""

import math
from collections.abc import Iterator

from . import InputError
from .runs import Report, report_of, reports_of
from .table import Row


def rate_of(report: Report) -> float:
    return float(report["metrics"]["cell_steps_per_second"])


def grid_for(nx: int, share: float) -> list[object]:
    """The flags for `share` times as many cells as nx by nx / 2, in the same shape."""
    nz = round(nx / 2 * math.sqrt(share))
    return ["--nx", 2 * nz, "--nz", nz]


def study(
    command: str, ranks: list[int], nx: int, steps: int, weak: bool, alone: str | None
) -> Iterator[Row]:
    """A row for each count of ranks. `alone` starts one rank, and has {} for the copy's number."""
    if "{}" not in command:
        raise InputError('the command must have {} for the ranks: "mpiexec -n {} squall-weather"')
    first = 0.0
    for count in ranks:
        share = count / 4 if weak else 1
        report = report_of(
            command.replace("{}", str(count)), *grid_for(nx, share), "--steps", steps
        )
        if report["machine"]["ranks"] != count:
            raise InputError(f"the command ran on {report['machine']['ranks']} ranks, not {count}")
        first = first or rate_of(report) / count
        waiting = sum(timer["mean"] for timer in report["timers"] if timer["name"] == "halo wait")
        row: Row = {
            "ranks": count,
            "nx": report["problem"]["nx"],
            "cell_steps_per_second": rate_of(report),
            "efficiency": rate_of(report) / count / first,
            "waiting": waiting / report["metrics"]["seconds"],
        }
        if alone:
            copies = [alone.replace("{}", str(number)) for number in range(count)]
            reports = reports_of(copies, *grid_for(nx, share / count), "--steps", steps)
            row["independent_efficiency"] = min(map(rate_of, reports)) / first
        yield row
