"""The sign-off against the truth of 2,000 made-up machines."""

import functools
import json
import random
import sys
from collections import Counter
from pathlib import Path

from conftest import FULL_SIZE, ROOT
from fleets import CONTRACT, day, fail, job, save, suite
from machines import Machine

sys.path.insert(0, str(ROOT / "tools"))
from squall_tools.report import InputError  # noqa: E402
from squall_tools.report.campaign import read_runs  # noqa: E402
from squall_tools.report.contract import read_contract  # noqa: E402
from squall_tools.report.fleet import join  # noqa: E402
from squall_tools.report.ledger import Ledger  # noqa: E402
from squall_tools.report.signoff import SignOff  # noqa: E402
from squall_tools.report.signoff_document import document_of  # noqa: E402
from squall_tools.report.signoff_page import render  # noqa: E402


@functools.cache
def contract_of(text):
    path = Path(f"{hash(text)}.toml").resolve()
    path.write_text(text)
    return read_contract(path)


def is_signed(machine):
    try:
        ledger = Ledger(read_runs(save(machine.reports), verified=True), list(machine.cards))
    except InputError:
        assert machine.has_copy or not machine.reports
        return False
    signed = SignOff(contract_of(machine.contract()), ledger)
    accepted = [node.name for node, each in signed.results.items() if each.result == "met"]
    assert all(map(machine.is_healthy, accepted))
    return not signed.obstacles()


def test_a_machine_is_signed_if_and_only_if_it_is_good_and_fully_tried(squall, tools):
    seen, wrong = Counter(), []
    for seed in range(20_000 if FULL_SIZE else 2000):
        machine = Machine(seed)
        deserves = machine.deserves_a_signature()
        if is_signed(machine) != deserves:
            wrong.append((seed, deserves))
        seen[deserves, "had a failure"] += any(run.shown for run in machine.runs)
        seen[deserves, "has a wrong clock"] += not all(run.has_clock for run in machine.runs)
        seen[deserves, "is healthy"] += all(map(machine.is_healthy, machine.cards))
    assert wrong == []
    assert len(seen) == 6 and min(seen.values()) > 80, seen


def leaves(value):
    """Each container in a report, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from leaves(value[key])


def test_a_damaged_report_is_judged_or_refused_with_one_message(squall, tools):
    choose, refused = random.Random(1), 0
    contract = contract_of(CONTRACT + "[suite]\nversion = 1\nsize = 'large'\nnodes = 1\nscore = 1")
    for _ in range(300):
        reports = [fail(job(["a"]), "a"), job(["a"], day(1)), suite(["a"], day(2))]
        holder, key = choose.choice(list(leaves(choose.choice(reports[:2] * 3 + reports))))
        holder[key] = choose.choice([None, "nan", "x", -1, 0, 1e308, [], {}, True])
        try:
            ledger = Ledger(read_runs(save(reports), verified=True), ["a"])
            document = document_of(SignOff(contract, ledger))
        except InputError:
            refused += 1
            continue
        assert render(json.loads(json.dumps(document, allow_nan=False))) and join(ledger, True)
    assert 30 < refused < 270
