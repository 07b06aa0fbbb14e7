"""Reads the report of one acceptance job, or of one run of the suite or of HPCG."""

import math
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..files.reports import read_report
from .quantities import QUANTITIES, Value, of_parts

# The share of its cores below which a rank takes turns with other work, as in squall-accept.
CROWDED = 0.85
SOFTWARE = ["version", "commit", "compiler", "kokkos", "mpi", "pnetcdf", "backend"]


@dataclass
class Outcome:
    """What one job says of one node."""

    name: str
    verdict: str
    suspect: bool = False
    reason: str = ""
    failed_checks: set[str] = field(default_factory=set)
    unfinished_checks: set[str] = field(default_factory=set)
    host: str = ""
    inventory: dict[str, Value] = field(default_factory=dict)
    measured: dict[str, float] = field(default_factory=dict)  # by its worst rank


@dataclass
class Job:
    file: str
    date: str
    job_id: str
    command_line: str
    verdict: str
    headline: str
    not_judged: list[str]
    injected: bool
    finished: bool
    crowded: bool
    # Its level and size, and what all its ranks have measured together.
    facts: dict[str, Value]
    checks: dict[str, str]  # "passed" or "failed"; those that were skipped are not here
    outcomes: list[Outcome]
    # The start and the end of each steady round, and its least, median and most speed.
    soak: list[list[float]]

    def facts_of(self, outcome: Outcome) -> dict[str, Value]:
        return {**self.facts, **outcome.inventory, **outcome.measured}


@dataclass
class RatedRun:
    """A run that gives the whole machine one figure."""

    app: str  # which is also the name of its table in a contract
    injected: bool
    file: str
    date: str
    verdict: str
    hosts: list[str]
    facts: dict[str, Value]


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


def checked(facts: dict[str, Any]) -> dict[str, Value]:
    """Throws ValueError or TypeError if an amount is none."""
    amounts = {name for name in facts if name in QUANTITIES and QUANTITIES[name].key}
    amounts -= {name for name in amounts if QUANTITIES[name].rule == "words"}
    return {
        name: float(value) if name in amounts or is_number(value) else str(value)
        for name, value in facts.items()
    }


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


def outcome_of(node: dict[str, Any]) -> Outcome:
    outcome = Outcome(str(node["name"]), str(node["verdict"]), node["suspect"], str(node["reason"]))
    outcome.failed_checks = set(node.get("failed_checks", "").split(", ")) - {""}
    outcome.unfinished_checks = set(node.get("unfinished_checks", "").split(", ")) - {""}
    return outcome


def measured_by_host(report: dict[str, Any]) -> dict[str, dict[str, float]]:
    """A link that a rank does not have is 0, and a rate that is no number counts as none at all."""
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    rates = [] if report["problem"].get("allow_shared") else of_parts("rates", "links")
    for rank in report["ranks"]:
        for quantity in (quantity for quantity in rates if quantity.name in rank):
            value = rank[quantity.name] if is_number(rank[quantity.name]) else 0
            if value > 0 or quantity.part == "rates":
                values[rank["host"]][quantity.name].append(value)
    for rank in report.get("counters", []):
        for name in rank.keys() & {"pcie_generation", "pcie_width"}:
            values[rank["host"]][name].append(float(rank[name]))
    return {
        host: {name: QUANTITIES[name].worst(found) for name, found in by_name.items()}
        for host, by_name in values.items()
    }


def inventories(report: dict[str, Any]) -> dict[str, dict[str, Value]]:
    """Without a list of its own, a report still names each device."""
    machine = report["machine"]
    ranks = Counter(rank["host"] for rank in report["ranks"])
    common = {name: machine[name] for name in [*SOFTWARE, "threads"] if name in machine}
    found = {}
    for rank in report["ranks"]:
        device = machine["devices"][rank["rank"]]
        model = {"gpu" if device.get("bus_id") else "processor": device["model"]}
        found[rank["host"]] = {**common, **model, "ranks_per_node": ranks[rank["host"]]}
    for row in report.get("inventory", []):
        found[row["host"]] = {**common, **{name: row[name] for name in row if name != "host"}}
    return {host: checked(facts) for host, facts in found.items()}


def outcomes_of(report: dict[str, Any]) -> list[Outcome]:
    if "nodes" in report:
        by_host = {node["host"]: outcome_of(node) for node in report["nodes"]}
    else:
        by_host = outcomes_without_nodes(report)
    measured, inventory = measured_by_host(report), inventories(report)
    for host, outcome in by_host.items():
        outcome.host = str(host)
        outcome.measured, outcome.inventory = measured.get(host, {}), inventory.get(host, {})
        if outcome.verdict != "pass" and not outcome.failed_checks | outcome.unfinished_checks:
            (outcome.failed_checks if outcome.suspect else outcome.unfinished_checks).add("unnamed")
    return list(by_host.values())


def size_of(report: dict[str, Any]) -> dict[str, Value]:
    return checked({"ranks": report["machine"]["ranks"], "nodes": len(report["machine"]["hosts"])})


def job_facts(report: dict[str, Any], checks: dict[str, str]) -> dict[str, Value]:
    problem, metrics = report["problem"], report["metrics"]
    facts = {name: problem[name] for name in ("level", "plan") if name in problem}
    if "soak_answers" in checks:
        facts["soak_seconds"] = problem["duration"]
    # Reports without the rate of creation have timed the page cache, and not the storage.
    parts = ["links", "collectives"] + ["storage"] * ("files_created_per_second" in metrics)
    for quantity in [] if problem.get("allow_shared") else of_parts(*parts):
        if quantity.job and is_number(metrics.get(quantity.name)):
            facts[quantity.name] = metrics[quantity.name]
    return checked(facts) | size_of(report)


def date_of(path: Path, report: dict[str, Any]) -> str:
    saved = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(path.stat().st_mtime))
    return str(report.get("run", {}).get("date") or saved)


def job_of(path: Path, report: dict[str, Any]) -> Job:
    run, metrics = report.get("run", {}), report["metrics"]
    columns = ["start", "end", "burn_least", "burn_median", "burn_most"]
    steady = [each for each in report.get("soak", []) if not each["pulses"]]
    made = [check for check in report["checks"] if not check.get("skipped")]
    checks = {check["name"]: "passed" if check["passed"] else "failed" for check in made}
    finished = metrics.get("finished") is not False
    return Job(
        file=str(path),
        date=date_of(path, report),
        job_id=str(run.get("job_id", "")),
        command_line=str(run.get("command_line", "")),
        verdict=str(report["verdict"]) if finished or run else "incomplete",
        headline=str(report.get("headline", "")),
        not_judged=[str(each["subject"]) for each in report.get("not_judged", [])],
        injected=bool(report["problem"].get("injected")),
        finished=finished,
        crowded=metrics.get("core_share", 1) < CROWDED,
        facts=job_facts(report, checks),
        checks=checks,
        outcomes=outcomes_of(report),
        soak=[[float(each[name]) for name in columns] for each in steady],
    )


def facts_of_suite(report: dict[str, Any]) -> dict[str, Value]:
    score = report["metrics"]["score"] if report["verdict"] == "pass" else 0
    problem = {"scaling": "weak", **report["problem"]}
    facts = checked({key: problem[key] for key in ("size", "scaling")} | {"score": score})
    return facts | {"version": int(problem["version"])}


def facts_of_hpcg(report: dict[str, Any]) -> dict[str, Value]:
    metrics = report["metrics"]
    rating = metrics["gflops_rating"] if report["verdict"] == "pass" else 0
    # A run that fails a test ends early, so it counts against any length.
    is_long = metrics["is_long_enough"] or report["verdict"] != "pass"
    run = "full" if is_long and metrics["is_large_enough"] else "partial"
    sides = {key: int(report["problem"][key]) for key in ("nx", "ny", "nz")}
    return checked({"gflops_rating": rating, "run": run}) | sides


RATED = {"suite": facts_of_suite, "hpcg": facts_of_hpcg}


def rated_run_of(path: Path, report: dict[str, Any]) -> RatedRun:
    return RatedRun(
        app=report["app"],
        injected=bool(report["problem"].get("injected")),
        file=str(path),
        date=date_of(path, report),
        verdict=str(report["verdict"]),
        hosts=[str(host) for host in report["machine"]["hosts"]],
        facts=RATED[report["app"]](report) | size_of(report),
    )


def read_job_or_rated_run(path: Path) -> Job | RatedRun | None:
    """None for JSON of another kind, such as a baseline. A damaged report may hide a suspect."""

    def interpret(report: dict[str, Any]) -> Job | RatedRun | None:
        if report["app"] in RATED:
            return rated_run_of(path, report)
        return job_of(path, report) if "suspects" in report else None

    return read_report(path, interpret)
