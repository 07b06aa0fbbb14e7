"""Reads what a report says of each node and of each of its devices."""

import statistics
from collections import Counter, defaultdict
from typing import Any

from ..files.runs import Report, is_number
from .quantities import QUANTITIES, Value, of_parts
from .records import LIMITS, UNNAMED, Outcome, Use

SOFTWARE = ["version", "commit", "compiler", "kokkos", "mpi", "pnetcdf", "backend"]
AMOUNTS = {name for name, each in QUANTITIES.items() if each.key and not each.is_text} | {"threads"}
RATES = {q.name for q in of_parts("rates")} | {q for q in QUANTITIES if q.startswith("soak_")}
LINKS = {quantity.name for quantity in of_parts("links")}
CONTENTS = {quantity.name for quantity in of_parts("contents")}
CEILINGS = {name for name, each in QUANTITIES.items() if each.rule == "ceiling"}
OF_THE_RUN = {"complete", "watchdog", "errors", "injection", *LIMITS}


def checked(facts: dict[str, Any]) -> dict[str, Value]:
    """Throws ValueError if an amount is none."""
    return {n: finite(v) if n in AMOUNTS or is_number(v) else str(v) for n, v in facts.items()}


def finite(value: Any) -> float:
    if not is_number(value):
        raise ValueError(f"it has {value!r:.40} in place of a number")
    return float(value)


def take_worst(worst: dict[str, float], values: dict[str, float]) -> None:
    for name, value in values.items():
        old = worst.get(name)
        if old is None or (value > old if name in CEILINGS else value < old):
            worst[name] = value


def sustained_in_older_report(report: Report) -> dict[int | None, dict[str, float]]:
    """Those reports have the soak's speed only for the slowest rank of each round and for the
    median one. The result has each rank that was ever the slowest, and None for the others."""
    rounds = [each for each in report.get("soak", []) if not each["pulses"]]
    if not rounds or any("soak_burn_flops_per_second" in rank for rank in report["ranks"][:1]):
        return {}
    parts = min(4, len(rounds))
    quarters = [
        rounds[len(rounds) * n // parts : len(rounds) * (n + 1) // parts] for n in range(parts)
    ]

    def rate(load: str, rank: int | None) -> float:
        def in_round(each: Report) -> float:
            is_slowest = each.get("slowest_rank", rank) == rank
            return finite(each[f"{load}_least" if is_slowest else f"{load}_median"])

        return min(statistics.fmean(map(in_round, quarter)) for quarter in quarters)

    loads = [load for load in ("burn", "burn_single") if f"{load}_least" in rounds[0]]
    return {
        rank: {f"soak_{load}_flops_per_second": rate(load, rank) for load in loads}
        for rank in {None, *(each.get("slowest_rank") for each in rounds)}
    }


def measured_by_rank(report: Report) -> dict[int, dict[str, float]]:
    """A link that a rank does not have is 0, and a rate that is no number counts as none at all."""
    found: dict[int, dict[str, float]] = defaultdict(dict)
    sustained = sustained_in_older_report(report)
    for row in [] if report["problem"].get("allow_shared") else report["ranks"]:
        own = found[row["rank"]] = dict(sustained.get(row["rank"], sustained.get(None, {})))
        for name, stated in row.items():
            value = stated if is_number(stated) else 0
            if name in RATES or (name in LINKS and value > 0):
                own[name] = value
    for row in report.get("counters", []):
        found[row["rank"]] |= {name: finite(row[name]) for name in row.keys() & CONTENTS}
    return found


def uses_by_rank(
    hosts: dict[int, str], report: Report, found: dict[str, Outcome]
) -> dict[int, Use]:
    """Adds each device to the outcome of its host."""
    by_place: dict[tuple[str, str, str], Use] = {}
    uses = {}
    for rank, host in hosts.items():
        device = report["machine"]["devices"][rank]
        bus_id, uuid = str(device.get("bus_id", "")), str(device.get("instance", "")).lower()
        uuid = uuid if bus_id and uuid.strip("0") else ""
        if (host, bus_id, uuid) not in by_place:
            by_place[host, bus_id, uuid] = Use(str(device["model"]), bus_id, uuid)
            found[host].uses.append(by_place[host, bus_id, uuid])
        uses[rank] = by_place[host, bus_id, uuid]
        uses[rank].cores.append(str(device.get("cores", "")))
    return uses


def add_inventories(report: Report, found: dict[str, Outcome]) -> None:
    """Without a list of its own, a report still names each device."""
    machine = report["machine"]
    common = {name: machine[name] for name in [*SOFTWARE, "threads"] if name in machine}
    rows = {row["host"]: row for row in report.get("inventory", [])}
    ranks = Counter(rank["host"] for rank in report["ranks"])
    for host, outcome in found.items():
        if host in rows:
            outcome.inventory = checked(common | rows[host])
            del outcome.inventory["host"]
        elif outcome.uses:
            use = outcome.uses[-1]
            model = {"gpu" if use.bus_id else "processor": use.model}
            outcome.inventory = checked(common | model | {"ranks_per_node": ranks[host]})


def outcomes_without_nodes(report: Report) -> dict[str, Outcome]:
    """The oldest reports have no list of nodes, and those of a stopped run may blame anybody."""
    finished = report["metrics"].get("finished")
    verdict, reason = ("pass", "") if finished else ("incomplete", "the run did not finish")
    hosts = report["machine"]["hosts"]
    outcomes = {host: Outcome(host, host, verdict, False, reason) for host in hosts}
    for suspect in report["suspects"] if finished is not False else []:
        host = suspect["host"]
        reasons = [outcomes[host].reason] if outcomes[host].suspect else []
        reasons.append(f"rank {suspect['rank']} {suspect['reason']}")
        outcomes[host] = Outcome(host, host, report["verdict"], True, "; ".join(reasons))
    return outcomes


def outcome_of(node: Report) -> Outcome:
    name, host, verdict, reason = (str(node[key]) for key in ("name", "host", "verdict", "reason"))
    failed, unfinished = (
        set(node.get(key, "").split(", ")) - {""} for key in ("failed_checks", "unfinished_checks")
    )
    return Outcome(name, host, verdict, bool(node["suspect"]), reason, failed, unfinished)


def add_blame(report: Report, found: dict[str, Outcome], uses: dict[int, Use]) -> None:
    """A failed check that names no device is a doubt, and one that names no node concerns all."""
    for outcome in found.values():
        if outcome.verdict != "pass" and not outcome.failed_checks | outcome.unfinished_checks:
            (outcome.failed_checks if outcome.suspect else outcome.unfinished_checks).add(UNNAMED)
    for suspect in (each for each in report["suspects"] if each["rank"] in uses):
        failed, reason = found[suspect["host"]].failed_checks, f"; {suspect['reason']}"
        named = {check for check in failed if f"; {check}: " in reason}
        uses[suspect["rank"]].blamed_for |= named or failed
    placed = {c for each in found.values() for c in each.failed_checks | each.unfinished_checks}
    failed = {str(c["name"]) for c in report["checks"] if not c["passed"] and not c.get("skipped")}
    unplaced = failed - placed - OF_THE_RUN
    for outcome in found.values():
        if outcome.suspect and not any(use.blamed_for for use in outcome.uses):
            for use in outcome.uses:
                use.blamed_for = set(outcome.failed_checks)
        if unplaced and UNNAMED not in placed:
            outcome.failed_checks |= unplaced
            outcome.reason = outcome.reason or f"{min(unplaced)} has failed"


def outcomes_of_job(report: Report) -> list[Outcome]:
    if "nodes" in report:
        found = {node["host"]: outcome_of(node) for node in report["nodes"]}
    else:
        found = outcomes_without_nodes(report)
    hosts = {row["rank"]: row["host"] for row in report["ranks"] if row["host"] in found}
    uses = uses_by_rank(hosts, report, found)
    for rank, values in measured_by_rank(report).items():
        if rank in uses:
            take_worst(uses[rank].measured, values)
            take_worst(found[hosts[rank]].measured, values)
    add_inventories(report, found)
    for outcome in found.values():
        outcome.uses = outcome.uses or [Use("unknown")]
    add_blame(report, found, uses)
    return list(found.values())


def outcomes_of_rated_run(report: Report) -> list[Outcome]:
    machine = report["machine"]
    found = {host: Outcome(str(host), str(host)) for host in machine["hosts"]}
    hosts = {n: each["host"] for n, each in enumerate(machine["devices"]) if each["host"] in found}
    uses_by_rank(hosts, report, found)
    return list(found.values())
