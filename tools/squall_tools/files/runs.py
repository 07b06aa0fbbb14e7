"""What a comparison or a chart needs to know of one run, from the report of any program."""

import math
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import InputError
from .reports import read_report

Report = dict[str, Any]

LIMITS = ["copy_bytes_per_second", "limit_bytes_per_second", "peak_flops_per_second"]
# The keys of `machine` that are not about the software. Any other is, also one of a later release.
NOT_SOFTWARE = "hosts ranks threads devices virtual busy_cores mpi_mode_reason library".split()
COUNTS = ["samples", "repeats", "seconds"]  # Wherever these metrics stand, they are numbers.
NUMBER = re.compile(r"(?<![^:,; ])[-+]?\d{1,15}(\.\d*)?([eE][-+]?\d{1,2})?(?![^:,; ])")
# What stored reports may not say of themselves: the figure of merit, and the sizes.
UNSAID = {
    "weather": ("cell_steps_per_second", ["nx", "nz"]),
    "project": ("cell_steps_per_second", ["nx"]),
    "squaresum": ("terms_per_second", ["n"]),
    "spmv": ("flops_per_second", ["generate"]),
    "suite": ("score", []),
}


@dataclass
class Figure:
    rate: float
    unit: str
    spread: float | None  # as a share of the rate
    in_score: bool = True


@dataclass
class Run:
    app: str
    problem: dict[str, Any]  # the settings that decide the work
    kernels: str = ""
    device: str = ""  # with its backend and threads
    ranks: int = 1
    rate: float = 0  # the figure of merit, if it has one
    sizes: list[str] = field(default_factory=list)  # the keys of `problem` that scale the work
    work_a_rank: float = 0
    verdict: str = "pass"
    date: str = ""
    digest: str = ""
    flags: list[str] = field(default_factory=list)  # with their values, less the report's
    metrics: dict[str, Any] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)
    software: dict[str, str] = field(default_factory=dict)
    hardware: dict[str, str] = field(default_factory=dict)
    placement: dict[str, str] = field(default_factory=dict)  # which hosts, devices and cores
    on_virtual_cores: bool = False
    threads: int = 0  # of all ranks
    busy_cores: float = 0  # if the report says

    @property
    def repeats(self) -> int:
        """The times that the whole problem was timed. The suite's are its rounds."""
        return int(self.metrics.get("samples" if self.app == "suite" else "repeats", 1))

    @property
    def platform(self) -> str:
        return self.device if self.ranks == 1 else f"{self.ranks} x {self.device}"


def is_number(value: object) -> bool:
    return isinstance(value, (int, float)) and math.isfinite(value)


def merit_of(report: Report) -> tuple[str, list[str]]:
    """The names of the figure of merit, if the report has that metric, and of the sizes."""
    if "figure_of_merit" in report:
        name, sizes = report["figure_of_merit"], report["scaling"]["sizes"]
    else:
        name, sizes = UNSAID.get(report["app"], ("", []))
    return name if name in report["metrics"] else "", [size.replace("-", "_") for size in sizes]


def figure_of(rate: Any, unit: str, spread: Any, in_score: bool = True) -> Figure:
    known = is_number(spread) and spread >= 0
    unit = unit.replace("_per_second", "/s").replace("_", " ")
    return Figure(float(rate), unit, spread if known else None, in_score)


def figures_of(report: Report) -> dict[str, Figure]:
    metrics, (merit, _) = report["metrics"], merit_of(report)
    spread = metrics.get("spread")
    if "figures" in report:
        found = {
            f["name"]: figure_of(f["rate"], f["unit"], f["spread"], f.get("in_score", True))
            for f in report["figures"]
        }
        if found:
            found[merit] = figure_of(metrics[merit], "", spread)
    elif merit:
        found = {report["app"]: figure_of(metrics[merit], merit, spread)}
    else:
        # A run that lists each rank's rates gives the spread of its copy alone, under two names.
        by_rank = "ranks" in report
        left_out = ["bytes_per_second"] if by_rank else LIMITS
        found = {
            name.removesuffix("_per_second"): figure_of(
                rate, "/s", spread if not by_rank or name == LIMITS[0] else None
            )
            for name, rate in metrics.items()
            if name.endswith("_per_second") and is_number(rate) and name not in left_out
        }
    return {str(name): f for name, f in found.items() if is_number(f.rate) and f.rate > 0}


def plain_setting(value: Any) -> Any:
    """One spelling for each number, also within a text such as "rmat:10.0" or "3,1e4"."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    if not isinstance(value, str):
        return value
    return NUMBER.sub(lambda number: repr(float(number[0])).removesuffix(".0"), value)


def problem_of(report: Report) -> dict[str, Any]:
    """The settings that decide the work. A file may lie in another folder on another machine."""
    problem = {
        key: Path(value).name if key in ("matrix", "input") else plain_setting(value)
        for key, value in report["problem"].items()
        if key != "kernels"
    }
    for key in ("rows", "cols", "nnz", "first_step", "finished"):
        if key in report["metrics"]:
            problem[key] = report["metrics"][key]
    return problem


def work_a_rank(report: Report, rate: float) -> float:
    scaling, metrics = report.get("scaling", {}), report["metrics"]
    if scaling.get("by_itself", "figures" in report):
        return 1
    work = scaling.get("work", metrics.get("nnz", rate * metrics.get("seconds", 0)))
    return float(f"{work:.9g}") / int(report["machine"]["ranks"])


def software_of(report: Report) -> dict[str, str]:
    machine = {"loopback": False, "transport": "mpi"} | report["machine"]
    found = {key: str(value) for key, value in machine.items() if key not in NOT_SOFTWARE}
    library = machine.get("library", {})
    if any(machine[key] != value for key, value in library.items()):
        found |= {f"library {key}": str(value) for key, value in library.items()}
    return found


def placement_of(report: Report) -> dict[str, str]:
    machine = report["machine"]
    columns = {"host names": machine["hosts"]}
    for key in ("bus_id", "instance", "cores"):
        columns[key] = [device.get(key, "") for device in machine["devices"]]
    for host in report.get("inventory", []):
        for key, value in host.items():
            columns.setdefault(f"host's {key}", []).append(value)
    columns.pop("host's host", None)
    found = {key: ", ".join(dict.fromkeys(map(str, values))) for key, values in columns.items()}
    return found | ({"virtual": str(machine["virtual"])} if "virtual" in machine else {})


def flags_of(report: Report) -> list[str]:
    words = shlex.split(report.get("run", {}).get("command_line", ""))[1:]
    flags = re.split(r" (?=--)", " ".join(words))
    plain = (re.sub(r"^(--[\w-]+)=", r"\1 ", flag) for flag in flags)
    return [flag for flag in plain if flag and not flag.startswith("--report ")]


def require_counts(metrics: dict[str, Any]) -> None:
    for name, value in metrics.items():
        is_count = is_number(value) and value >= 0
        if not isinstance(value, int | float | str) or (name in COUNTS and not is_count):
            raise ValueError(f"its metric {name} is {value!r:.40}")


def run_of(report: Report) -> Run:
    machine, metrics, verdict = report["machine"], report["metrics"], str(report["verdict"])
    kernels = str(report["problem"].get("kernels", ""))
    require_counts(metrics)
    models = ", ".join(sorted({device["model"] for device in machine["devices"]}))
    on_gpus = any(device["bus_id"] for device in machine["devices"])
    threads = "" if on_gpus else f", {machine['threads']} threads"
    merit, sizes = merit_of(report)
    rate = float(metrics[merit]) if merit and is_number(metrics[merit]) else 0
    return Run(
        app=str(report["app"]),
        problem=problem_of(report),
        kernels=kernels or "default",
        device=f"{models} ({machine['backend']}{threads})",
        ranks=int(machine["ranks"]),
        rate=rate,
        sizes=sizes,
        work_a_rank=work_a_rank(report, rate) if rate else 0,
        verdict=verdict,
        date=str(report.get("run", {}).get("date", "")),
        metrics=metrics,
        figures={} if verdict == "wrong" else figures_of(report),
        digest=str(report["digest"]),
        flags=flags_of(report),
        placement=placement_of(report),
        software=software_of(report) | ({"kernels": kernels} if kernels else {}),
        on_virtual_cores=bool(machine.get("virtual")) and not on_gpus,
        threads=int(machine["ranks"]) * int(machine["threads"]),
        busy_cores=float(machine.get("busy_cores", 0)),
        hardware={
            "device": models,
            "hosts": str(len(machine["hosts"])),
            "ranks": str(machine["ranks"]),
            "threads": str(machine["threads"]),
        },
    )


def read_run(path: Path) -> Run:
    run = read_report(path, run_of)
    if not run:
        raise InputError(f"{path} is not a report of a run")
    return run
