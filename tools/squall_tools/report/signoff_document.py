"""A sign-off as plain data. The JSON file holds it, and the console and the page show it."""

import hashlib
import time
from collections import Counter
from typing import Any

from ..files.hostlist import compress
from .ledger import Device, Node
from .records import Job, Run
from .rulings import MET, MISSED, UNTESTED, Ruling, worst_of
from .signoff import SignOff
from .weaknesses import weaknesses, why_left_out

Document = dict[str, Any]
SUBJECTS = {
    "contents": "what a node contains",
    "rates": "the rates of a node",
    "links": "links",
    "collectives": "collectives",
    "storage": "storage",
    "soak": "a soak",
    "suite": "the suite's score",
    "hpcg": "HPCG's rating",
}


def headline(signed: SignOff) -> str:
    results = [ruling.tally.result for ruling in signed.rulings]
    counts = ", ".join(f"{results.count(each)} {each}" for each in (MET, MISSED, UNTESTED))
    parts = {clause.quantity.part for clause in signed.contract.clauses}
    silent = ", ".join(words for part, words in SUBJECTS.items() if part not in parts)
    share = signed.shares[None]
    nodes = f"{share.met} of {share.nodes} nodes meet every clause, and {share.percent:g}% must"
    return f"clauses: {counts}; {nodes}" + f"; not judged, for want of a clause: {silent}" * bool(
        silent
    )


def clause_entry(ruling: Ruling) -> Document:
    clause, tally = ruling.clause, ruling.tally
    return {
        "name": clause.name,
        "what": clause.quantity.words + (f" ({clause.kind})" if clause.kind else ""),
        "promised": ruling.promised(),
        "measured": ruling.measured(),
        "met_on": str(tally),
        "result": tally.result,
        "missed_on": compress(tally.missed),
        "untested_on": compress(tally.untested),
    }


def device_entry(signed: SignOff, device: Device, numbers: dict[Run, int]) -> Document:
    jobs = [trial.run for trial in device.trials if trial in signed.evidence.sound]
    return {
        "model": device.use.model,
        "bus_id": device.use.bus_id,
        "uuid": device.use.uuid,
        "reports": [numbers[job] for job in jobs],
        "level": "full"
        if any(job.facts.get("level") == "full" for job in jobs)
        else "quick" * bool(jobs),
        "soak_seconds": max((float(job.facts.get("soak_seconds", 0)) for job in jobs), default=0),
    }


def node_entry(signed: SignOff, node: Node, numbers: dict[Run, int]) -> Document:
    return {
        "name": node.name,
        "other_names": sorted(node.identity.names - {node.name}),
        "kind": signed.evidence.kinds[node],
        "result": signed.results[node].result,
        "reasons": signed.results[node].reasons,
        "devices": [device_entry(signed, device, numbers) for device in node.devices],
        "unseen_gpus": node.unseen,
    }


def cleared_entries(signed: SignOff) -> list[Document]:
    found = {
        (each.node, each.failed_in, each.reason, each.how): {
            "node": each.node.name,
            "failure": each.reason,
            "failed_in": each.failed_in.file,
            "how": each.how,
            "repeated_in": each.by and each.by.file,
        }
        for each in signed.standings.cleared
        if each.node in signed.own
    }
    places = {node: n for n, node in enumerate(signed.nodes)}
    return [found[key] for key in sorted(found, key=lambda key: places[key[0]])]


def software_entries(signed: SignOff) -> list[Document]:
    def row_of(run: Run) -> tuple[tuple[str, str], ...]:
        drivers = {str(each.inventory.get("gpu_driver", "")) for each in run.outcomes} - {""}
        return (("app", run.app), *run.software.items(), ("gpu_driver", ", ".join(sorted(drivers))))

    rows = Counter(row_of(run) for run in signed.ledger.runs if not why_left_out(signed, run))
    return [{**dict(row), "reports": count} for row, count in rows.items()]


def report_entry(signed: SignOff, run: Run, number: int) -> Document:
    return {
        "number": number,
        "file": run.file,
        "sha256": run.sha256,
        "app": run.app,
        "date": run.date,
        "verdict": run.verdict,
        "judged": run.headline if isinstance(run, Job) else SUBJECTS[run.app],
        "left_out": why_left_out(signed, run),
    }


def document_of(signed: SignOff) -> Document:
    contract, obstacles = signed.contract, signed.obstacles()
    numbers = {run: number for number, run in enumerate(signed.ledger.runs, 1)}
    hashes = "".join(sorted(f"{run.sha256}\n" for run in numbers))
    return {
        "squall_sign_off_format": 1,
        "verdict": worst_of([result for result, _ in obstacles]),
        "title": contract.title,
        "date": time.strftime("%Y-%m-%d", time.gmtime()),
        "contract": {
            "file": str(contract.path),
            "sha256": hashlib.sha256(contract.path.read_bytes()).hexdigest(),
        },
        "reports_sha256": hashlib.sha256(hashes.encode()).hexdigest(),
        "headline": headline(signed),
        "obstacles": [{"result": result, "what": what} for result, what in obstacles],
        "clauses": [clause_entry(ruling) for ruling in signed.rulings],
        "nodes": [node_entry(signed, node, numbers) for node in signed.nodes],
        "absent_nodes": signed.shares[None].absent,
        "cleared": cleared_entries(signed),
        "weaknesses": weaknesses(signed),
        "software": software_entries(signed),
        "reports": [report_entry(signed, run, number) for run, number in numbers.items()],
    }
