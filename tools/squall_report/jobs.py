"""Reads the report of one acceptance job."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from squall_files.reports import read_report

# The rates that are steady enough to be compared between jobs.
COMPARED = ["weather_cell_steps_per_second", "copy_bytes_per_second", "spmv_flops_per_second"]


@dataclass
class Outcome:
    """What one job says of one node."""

    name: str
    verdict: str
    suspect: bool = False
    reason: str = ""
    # The rate of its slowest rank, under a key that only like measurements share.
    rates: dict[tuple[str, ...], float] = field(default_factory=dict)


@dataclass
class Job:
    file: str
    date: str
    job_id: str
    command_line: str
    verdict: str
    injected: bool
    outcomes: list[Outcome]
    # The start and the end of each steady round, and its least, median and most speed.
    soak: list[list[float]]


def outcomes_without_nodes(report: dict[str, Any]) -> dict[str, Outcome]:
    """The oldest reports have no list of nodes, and those of a stopped run may blame anybody."""
    finished = report["metrics"].get("finished")
    verdict, reason = ("pass", "") if finished else ("incomplete", "the run did not finish")
    outcomes = {host: Outcome(host, verdict, False, reason) for host in report["machine"]["hosts"]}
    for suspect in report["suspects"] if finished is not False else []:
        host = suspect["host"]
        reasons = [outcomes[host].reason] if outcomes[host].suspect else []
        reasons.append(f"rank {suspect['rank']} {suspect['reason']}")
        outcomes[host] = Outcome(host, report["verdict"], True, "; ".join(reasons))
    return outcomes


def outcomes_of(report: dict[str, Any]) -> list[Outcome]:
    if "nodes" in report:
        by_host = {
            n["host"]: Outcome(str(n["name"]), str(n["verdict"]), n["suspect"], str(n["reason"]))
            for n in report["nodes"]
        }
    else:
        by_host = outcomes_without_nodes(report)
    machine, problem = report["machine"], report["problem"]
    for rank in [] if problem.get("allow_shared") else report["ranks"]:
        model = machine["devices"][rank["rank"]]["model"]
        rates = by_host[rank["host"]].rates
        for name in COMPARED:
            if isinstance(rank.get(name), (float, int)) and rank[name] > 0:
                key = (name, problem["plan"], model, str(machine["threads"]))
                rates[key] = min(rank[name], rates.get(key, rank[name]))
    return list(by_host.values())


def job_of(path: Path, report: dict[str, Any]) -> Job:
    run = report.get("run", {})
    saved = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(path.stat().st_mtime))
    columns = ["start", "end", "burn_least", "burn_median", "burn_most"]
    steady = [each for each in report.get("soak", []) if not each["pulses"]]
    return Job(
        file=str(path),
        date=str(run.get("date") or saved),
        job_id=str(run.get("job_id", "")),
        command_line=str(run.get("command_line", "")),
        verdict="incomplete"
        if report["metrics"].get("finished") is False and not run
        else str(report["verdict"]),
        injected=bool(report["problem"].get("injected")),
        outcomes=outcomes_of(report),
        soak=[[float(each[name]) for name in columns] for each in steady],
    )


def read_job(path: Path) -> Job | None:
    """None for JSON of another kind, such as a baseline. A damaged report may hide a suspect."""
    return read_report(path, lambda found: job_of(path, found) if "suspects" in found else None)
