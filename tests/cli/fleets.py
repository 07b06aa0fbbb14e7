"""Made-up reports of nodes with several GPUs, each of which has a UUID."""

import hashlib
import json
import random
from pathlib import Path

from conftest import ROOT

CONTRACT = """level = "full"
soak_minutes = 60
require = ["ecc", "memory"]
[node]
gpu = "H100"
gpus = 4
copy_gb_per_s = 2600
burn_gflop_per_s = 14500
"""
NODES = [f"gpu{n:02}" for n in range(1, 21)]
LISTED = ["--nodes", "gpu[01-20]"]
RATES = {"copy_bytes_per_second": 2.9e12, "burn_flops_per_second": 1.6e13}
RATES |= {"weather_cell_steps_per_second": 2e10, "spmv_flops_per_second": 6e11}
CHECKS = "placement answers repeats memory host_memory coupled storage ecc links".split()
BUILD = {"version": "0.3.0", "commit": "0123456789ab", "source": "release", "threads": 1}


def uuid(*words):
    return hashlib.md5(repr(words).encode()).hexdigest()


def cards(host, slots=(0, 1, 2, 3), batch=""):
    return {slot: uuid(host, slot, batch) for slot in slots}


def day(number):
    return f"2026-{1 + number // 28:02}-{1 + number % 28:02}T10:00:00Z"


def devices(hosts):
    return [
        {"host": host, "model": "NVIDIA H100", "bus_id": f"0000:{slot}1:00.0"}
        | {"cores": str(slot), "instance": card}
        for host, own in hosts.items()
        for slot, card in own.items()
    ]


def job(hosts, date=None, level="full", soak=3600, gpus=4, memory=None, sustained=1):
    """A report that passes. `hosts` has each one's cards by their slots, or only their names."""
    hosts = hosts if isinstance(hosts, dict) else {host: cards(host) for host in hosts}
    used, date = devices(hosts), date or day(0)
    noise = random.Random(repr((date, used[0])))
    share = memory or {"quick": 0.01, "full": 0.8}[level]
    report = {"schema": 1, "app": "accept", "verdict": "pass", "suspects": []}
    report["run"] = {"date": date, "job_id": str(noise.randrange(10**9))}
    report["problem"] = {"level": level, "plan": f"{level}-gpu-1", "duration": soak}
    report["metrics"] = {"finished": True, "seconds": soak + 60}
    report["metrics"] |= {"memory_bytes_tested": share * 80e9 * len(used)}
    made = CHECKS + ["speed"] * (len(used) > 2) + ["soak_answers"] * bool(soak)
    report["checks"] = [{"name": name, "passed": True} for name in made]
    report["machine"] = BUILD | {"hosts": list(hosts), "ranks": len(used), "devices": used}
    passed = {"verdict": "pass", "suspect": False, "reason": "", "failed_checks": ""}
    report["nodes"] = [{"host": host, "name": host, **passed} for host in hosts]
    parts = {"gpu": "NVIDIA H100", "gpus": gpus, "gpu_memory_bytes": 80e9, "kernel": "6.1"}
    parts |= {"gpu_driver": "580.95.05"}
    report["inventory"] = [
        {"host": host, "ranks_per_node": len(own), **parts} for host, own in hosts.items()
    ]
    report["ranks"] = []
    for rank, device in enumerate(used):
        rates = {name: rate * noise.gauss(1, 0.004) for name, rate in RATES.items()}
        if soak:
            rates["soak_burn_flops_per_second"] = rates["burn_flops_per_second"] * sustained
        report["ranks"].append({"rank": rank, "host": device["host"], **rates})
    return report


def rank_of(report, host, slot):
    places = [(each["host"], each["cores"]) for each in report["machine"]["devices"]]
    return places.index((host, str(slot)))


def fail(report, host, slot=0, check="soak_answers", verdict="wrong"):
    """Without a slot, the failure is a doubt."""
    node = next(each for each in report["nodes"] if each["host"] == host)
    node["failed_checks"] = ", ".join(filter(None, [node["failed_checks"], check]))
    node["reason"] = reason = f"{check}: it has failed"
    if slot is None:
        node["verdict"] = "incomplete"
    else:
        node |= {"suspect": True, "verdict": "wrong" if node["verdict"] == "wrong" else verdict}
        suspect = {"rank": rank_of(report, host, slot), "host": host, "reason": reason}
        report["suspects"].append(suspect)
    report["checks"] = [each for each in report["checks"] if each["name"] != check]
    report["checks"].append({"name": check, "passed": False})
    report["verdict"] = "wrong" if report["verdict"] == "wrong" else verdict
    return report


def slowed(report, host, slot, rate, share):
    report["ranks"][rank_of(report, host, slot)][rate] *= share
    return report


def renamed(report, old, new):
    return json.loads(json.dumps(report).replace(json.dumps(old), json.dumps(new)))


def suite(hosts, date=None, size="large", **changes):
    """A valid report of version 1 of the suite, with `hosts` as for a job."""
    name = {"large": "suite-1-large", "small": "suite-1"}[size]
    report = json.loads((ROOT / f"tests/stored/{name}.json").read_text())
    used = devices(hosts if isinstance(hosts, dict) else {host: cards(host) for host in hosts})
    report["run"] = {"date": date or day(1)}
    report["machine"] |= BUILD | {"hosts": list(hosts), "ranks": len(used), "devices": used}
    report["machine"]["source"] = changes.pop("source", "release")
    return report | changes


def save(reports, folder="."):
    paths = [Path(folder, f"job-{number}.json") for number in range(len(reports))]
    for path, report in zip(paths, reports, strict=True):
        path.write_text(json.dumps(report))
    return paths


def fleet(**how):
    return [job(NODES[:10], **how), job(NODES[10:], **how)]


def not_accepted(document):
    return {n["name"]: "; ".join(n["reasons"]) for n in document["nodes"] if n["result"] != "met"}


def weakness(document, words):
    """Where the page says that the evidence is weak in this way."""
    (where,) = (each["where"] for each in document["weaknesses"] if words in each["what"])
    assert words in Path("signed.html").read_text()
    return where
