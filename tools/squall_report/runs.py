"""What a comparison needs to know of one run."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import InputError
from .reading import read_report

# The figure of merit of each mini-app. Any other program is compared by all of its rates.
FIGURES = {
    "weather": "cell_steps_per_second",
    "squaresum": "terms_per_second",
    "spmv": "flops_per_second",
}
LIMITS = ["copy_bytes_per_second", "peak_flops_per_second"]
SOFTWARE = [
    "version",
    "commit",
    "compiler",
    "flags",
    "kokkos",
    "backend",
    "mpi",
    "pnetcdf",
    "mpi_mode",
]


@dataclass
class Figure:
    rate: float
    unit: str
    spread: float | None  # as a share of the rate


@dataclass
class Run:
    app: str
    verdict: str
    date: str
    problem: dict[str, Any]
    figures: dict[str, Figure]
    software: dict[str, str]
    hardware: dict[str, str]


def is_number(value: object) -> bool:
    return isinstance(value, (int, float)) and math.isfinite(value)


def figure_of(rate: Any, unit: str, spread: Any) -> Figure:
    known = is_number(spread) and spread >= 0
    unit = unit.replace("_per_second", "/s").replace("_", " ")
    return Figure(float(rate), unit, spread if known else None)


def figures_of(report: dict[str, Any]) -> dict[str, Figure]:
    app, metrics = report["app"], report["metrics"]
    spread = metrics.get("spread")
    if app == "suite":
        listed = report.get("figures", [])
        found = {f["name"]: figure_of(f["rate"], f["unit"], f["spread"]) for f in listed}
        if found:
            found["score"] = figure_of(metrics["score"], "", spread)
    elif app in FIGURES:
        found = {app: figure_of(metrics[FIGURES[app]], FIGURES[app], spread)}
    else:
        rates = [n for n in metrics if n.endswith("_per_second") and is_number(metrics[n])]
        # An acceptance run gives the spread of its copy alone, and that rate under two names.
        left_out = ["bytes_per_second"] if app == "accept" else LIMITS
        found = {
            name[: -len("_per_second")]: figure_of(
                metrics[name], "/s", spread if app != "accept" or name == LIMITS[0] else None
            )
            for name in rates
            if name not in left_out
        }
    return {str(name): f for name, f in found.items() if is_number(f.rate) and f.rate > 0}


def problem_of(report: dict[str, Any]) -> dict[str, Any]:
    """The settings that decide the work. A file may lie in another folder on another machine."""
    problem = {key: value for key, value in report["problem"].items() if key != "kernels"}
    for key in {"matrix", "input"} & set(problem):
        problem[key] = Path(problem[key]).name
    for key in {"rows", "cols", "nnz", "first_step", "finished"} & set(report["metrics"]):
        problem[key] = report["metrics"][key]
    return problem


def run_of(report: dict[str, Any]) -> Run:
    machine = report["machine"]
    software = {key: str(machine[key]) for key in SOFTWARE if key in machine}
    if "kernels" in report["problem"]:
        software["kernels"] = str(report["problem"]["kernels"])
    hardware = {
        "device": ", ".join(sorted({device["model"] for device in machine["devices"]})),
        "hosts": str(len(machine["hosts"])),
        "ranks": str(machine["ranks"]),
        "threads": str(machine["threads"]),
    }
    date = str(report.get("run", {}).get("date", ""))
    verdict = str(report["verdict"])
    figures = {} if verdict == "wrong" else figures_of(report)
    return Run(str(report["app"]), verdict, date, problem_of(report), figures, software, hardware)


def read_run(path: Path) -> Run:
    run = read_report(path, run_of)
    if not run:
        raise InputError(f"{path} is not a report of a run")
    if run.verdict not in ("pass", "slow"):
        raise InputError(f"{path} has no speed to compare, since its verdict is {run.verdict}")
    if not run.figures:
        raise InputError(f"{path} has no speed to compare, since it timed no work")
    return run
