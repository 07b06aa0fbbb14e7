"""Holds ReFrame's runs to their size and to a contract. A contract needs Python 3.11 or later."""

import json
import sys
from collections import Counter
from pathlib import Path

SHARE = Path(__file__).resolve().parents[1]
sys.path += [str(SHARE / "python"), str(SHARE / "tools")]  # installed, and in the source

Reference = tuple[float, float, None, str]


def references(
    contract: str, units: dict[str, tuple[str, str]], facts: dict[str, str | int], kind: str = ""
) -> dict[str, Reference]:
    """`units` gives the metric and the unit of each performance variable. A contract that promises
    none of them for a run with these `facts` is refused, since the test could then not fail."""
    from squall_tools.report.contract import read_contract

    promises = read_contract(Path(contract))
    kinds = list(promises.kinds)
    if "size" not in facts and kind not in kinds and (kind or len(kinds) > 1):
        raise ValueError(f"set the variable kind to a kind of node in {contract}: {kinds}")
    found = {}
    for clause in promises.clauses:
        stated = {name: value for name, value in clause.conditions.items() if name in facts}
        if stated.items() <= facts.items() and clause.kind in (None, kind or clause.kind):
            for name, (metric, unit) in units.items():
                if metric == clause.quantity.name:
                    found[name] = (float(clause.limit), 0.0, None, unit)
    if not found:
        raise ValueError(f"{contract} promises no speed for a run with {facts}")
    return found


def shortcomings(
    report: Path, layout: dict[str, str | int], contract: str = "", kind: str = ""
) -> list[str]:
    """Where a run is not the job that was asked for, and what its nodes lack of the contract."""
    hosts = Counter(each["host"] for each in json.loads(report.read_bytes())["machine"]["devices"])
    job = {"ranks": sum(hosts.values()), "nodes": len(hosts), "ranks_per_node": max(hosts.values())}
    if "ranks_per_node" in layout and "ranks" in layout:
        layout = layout | {"ranks_per_node": min(layout["ranks_per_node"], layout["ranks"])}
    found = [f"the run has {n} = {job[n]}, not {layout[n]}" for n in layout if job[n] != layout[n]]
    if contract:
        from squall_tools.report.one_job import node_shortcomings

        found += node_shortcomings(Path(contract), report, kind)
    return found


def layout_of(test: object) -> dict[str, str | int]:
    """What the test's variables say of its job."""
    ranks, per_node = getattr(test, "num_tasks", 1), getattr(test, "num_tasks_per_node", None)
    facts: dict[str, str | int] = {"ranks": ranks} if ranks > 0 else {}
    if per_node:
        facts |= {"ranks_per_node": per_node} | ({"nodes": -(-ranks // per_node)} if facts else {})
    return facts
