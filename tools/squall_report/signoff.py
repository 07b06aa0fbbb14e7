"""Holds the reports of a whole campaign to a contract, clause by clause."""

import math
from dataclasses import dataclass, field
from fractions import Fraction

from squall_files.hostlist import short_names

from .contract import SIZES, Clause, Contract
from .fleet import Node
from .jobs import Job, Outcome, SuiteRun
from .quantities import Quantity, Value, plain_number

MET, MISSED, UNTESTED = "met", "missed", "untested"
# The checks that hold a run to limits. Here the contract's own limits take their place.
LIMITS = {"contract", "contract_checked", "baseline"}
SOUND = Clause(Quantity("", "the acceptance test", part="require"), "every node", "no check fails")
SUBJECTS = {
    "contents": "what a node contains",
    "rates": "the rates of a node",
    "links": "links",
    "collectives": "collectives",
    "storage": "storage",
    "soak": "a soak",
    "suite": "the suite's score",
}


@dataclass
class Ruling:
    """What the campaign has shown of one clause."""

    clause: Clause
    values: list[Value] = field(default_factory=list)
    met: int = 0
    missed: list[str] = field(default_factory=list)
    untested: list[str] = field(default_factory=list)
    absent: int = 0  # nodes that the contract counts, but that nothing names
    percent: float = 100

    @property
    def nodes(self) -> int:
        return self.met + len(self.missed) + len(self.untested) + self.absent

    @property
    def result(self) -> str:
        needed = max(1, math.ceil(Fraction(str(self.percent)) * self.nodes / 100))
        if self.met >= needed:
            return MET
        return MISSED if self.missed and self.nodes - len(self.missed) < needed else UNTESTED

    def add(self, name: str, values: list[Value], latest_only: bool) -> None:
        """A fault may come and go, so a later pass clears a node only if the user says so."""
        values = values[-1:] if latest_only else values
        self.values += values
        if not values:
            self.untested.append(name)
        elif all(map(self.clause.keeps, values)):
            self.met += 1
        else:
            self.missed.append(name)

    def measured(self) -> str:
        quantity = self.clause.quantity
        amounts = [value for value in self.values if not isinstance(value, str)]
        if not amounts:
            texts = sorted(set(map(str, self.values)))
            return ", ".join(texts[:4]) + ", and more" * (len(texts) > 4) or "nothing"
        least, most = (plain_number(end(amounts) / quantity.scale) for end in (min, max))
        return (f"{least} to " if least != most else "") + quantity.text(max(amounts))

    def promised(self) -> str:
        conditions = [
            f"{name.replace('_', ' ')} {value}" for name, value in self.clause.conditions.items()
        ]
        return self.clause.promise() + (f" ({', '.join(conditions)})" if conditions else "")

    def tally(self) -> str:
        others = {MISSED: len(self.missed), UNTESTED: len(self.untested) + self.absent}
        rest = "".join(f", {count} {state}" for state, count in others.items() if count)
        return f"{self.met} of {self.nodes} nodes{rest}" if self.nodes else "no node"


def value_of(clause: Clause, job: Job, outcome: Outcome) -> Value | None:
    """What one job has found on one node, or None if it has not checked the clause there."""
    quantity = clause.quantity
    if clause is SOUND:
        if outcome.failed_checks - LIMITS:
            return "failed"
        return None if outcome.unfinished_checks - LIMITS else "passed"
    if quantity.part == "require":
        if quantity.name in outcome.failed_checks:
            return "failed"
        is_made = quantity.name in job.checks and quantity.name not in outcome.unfinished_checks
        return "passed" if is_made and job.finished else None
    facts = job.facts_of(outcome)
    value = facts.get(quantity.name) if job.finished and clause.applies_to(facts) else None
    return (
        None
        if value is not None and quantity.rule == "needed" and not clause.keeps(value)
        else value
    )


def kind_of(contract: Contract, node: Node, jobs: list[Job]) -> str | None:
    known = [(job, outcome) for job, outcome in node.runs(jobs) if outcome.inventory]
    if not known:
        return contract.kind_of(node.name, {})
    job, outcome = known[-1]
    return contract.kind_of(outcome.host, job.facts_of(outcome))


class Campaign:
    def __init__(
        self, contract: Contract, nodes: list[Node], jobs: list[Job], latest_only: bool = False
    ) -> None:
        self.contract, self.nodes, self.jobs, self.latest_only = contract, nodes, jobs, latest_only
        self.kinds = {node.name: kind_of(contract, node, jobs) for node in nodes}

    def rule_on(self, clause: Clause) -> Ruling:
        ruling = Ruling(clause, percent=self.contract.nodes_percent)
        for node in self.nodes:
            if clause.kind is not None and self.kinds[node.name] != clause.kind:
                continue
            found = (value_of(clause, job, outcome) for job, outcome in node.runs(self.jobs))
            values = [value for value in found if value is not None]
            if clause is SOUND and self.contract.kinds and self.kinds[node.name] is None:
                values = [value for value in values if value != "passed"]  # No kind has judged it.
            # A promise for jobs of one size is about the nodes that were in such a job.
            if values or not clause.conditions.keys() & SIZES:
                ruling.add(node.name, values, self.latest_only)
        if not clause.conditions.keys() & SIZES:
            kinds = [kind for kind in self.contract.kinds if clause.kind in (None, kind.name)]
            ruling.absent = max(0, sum(kind.count for kind in kinds) - ruling.nodes)
        return ruling

    def rule_on_suite(self, clause: Clause, runs: list[SuiteRun]) -> Ruling:
        """The score is one figure of the whole machine, so no share of the nodes excuses it."""
        names = short_names({node.name for node in self.nodes} | {h for r in runs for h in r.hosts})
        own = {names[node.name].lower() for node in self.nodes}
        runs = [run for run in runs if clause.applies_to(run.facts)]
        runs = [run for run in runs if not own or any(names[h].lower() in own for h in run.hosts)]
        counted = runs[-1:] if self.latest_only else runs
        ruling = Ruling(clause)
        scores = [run.facts["score"] for run in counted]
        for host in sorted({host for run in counted for host in run.hosts}):
            ruling.add(host, scores, False)
        return ruling

    def rulings(self, suite_runs: list[SuiteRun]) -> list[Ruling]:
        clauses = self.contract.clauses
        only_suite = not self.nodes and [clause.quantity.part for clause in clauses] == ["suite"]
        return [
            self.rule_on_suite(each, suite_runs)
            if each.quantity.part == "suite"
            else self.rule_on(each)
            for each in ([] if only_suite else [SOUND]) + clauses
        ]


def verdict_of(rulings: list[Ruling]) -> str:
    results = {ruling.result for ruling in rulings}
    return MISSED if MISSED in results else UNTESTED if UNTESTED in results else MET


def headline(contract: Contract, rulings: list[Ruling]) -> str:
    results = [ruling.result for ruling in rulings]
    counts = ", ".join(f"{results.count(each)} {each}" for each in (MET, MISSED, UNTESTED))
    parts = {clause.quantity.part for clause in contract.clauses}
    silent = ", ".join(words for part, words in SUBJECTS.items() if part not in parts)
    share = f"each must hold on {contract.nodes_percent:g}% of its nodes"
    return f"clauses: {counts}; {share}" + (
        f"; not judged, for want of a clause: {silent}" if silent else ""
    )
