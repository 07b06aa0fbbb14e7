"""Holds the nodes of one job to a contract, for a test harness."""

from pathlib import Path

from .contract import read_contract
from .evidence import Evidence
from .jobs import read_job_or_rated_run
from .ledger import Ledger


def node_shortcomings(contract: Path, report: Path, kind: str = "") -> list[str]:
    """What any device misses, or has not shown, of the parts and the rates of its kind of node."""
    job = read_job_or_rated_run(report, verified=True)
    if not job:
        return [f"{report} is no report of a run"]
    ledger = Ledger([job], [])
    evidence = Evidence(read_contract(contract), ledger, ledger.nodes)
    found = []
    for node in ledger.nodes:
        own_kind = kind or evidence.kinds[node]
        for clause in evidence.clauses:
            if clause.kind is None or clause.kind != own_kind:
                continue
            for result in (evidence.result(trial, clause) for trial in node.trials):
                if isinstance(result, str) or not result[1]:
                    why = result if isinstance(result, str) else clause.quantity.text(result[0])
                    found.append(f"{node.name}: {clause.name} is not met: {why}")
    return list(dict.fromkeys(found))
