"""Holds the reports of a whole campaign to a contract, clause by clause."""

import math
from dataclasses import dataclass, field
from fractions import Fraction

from ..files.hostlist import short_names
from .contract import SIZES, Clause, Contract, Facts, Judgement
from .fleet import Node
from .jobs import RATED, Job, Outcome, RatedRun
from .quantities import Quantity, Value, of_parts, plain_number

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
    "hpcg": "HPCG's rating",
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

    def add(self, name: str, results: list[tuple[Value, bool]], latest_only: bool) -> None:
        """A fault may come and go, so a later pass clears a node only if the user says so."""
        results = results[-1:] if latest_only else results
        self.values += (value for value, _ in results)
        if not results:
            self.untested.append(name)
        elif all(is_kept for _, is_kept in results):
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
        return self.clause.promise + (f" ({', '.join(conditions)})" if conditions else "")

    def tally(self) -> str:
        others = {MISSED: len(self.missed), UNTESTED: len(self.untested) + self.absent}
        rest = "".join(f", {count} {state}" for state, count in others.items() if count)
        return f"{self.met} of {self.nodes} nodes{rest}" if self.nodes else "no node"


def facts_for_judge(job: Job, outcome: Outcome) -> Facts:
    """What one job has found on one node, with the outcome of each check that it has finished."""
    facts = job.facts_of(outcome) if job.finished else {}
    for check in (quantity.name for quantity in of_parts("require")):
        if check in outcome.failed_checks:
            facts[check] = "failed"
        elif job.finished and check in job.checks and check not in outcome.unfinished_checks:
            facts[check] = "passed"
    return facts


def soundness(outcome: Outcome) -> dict[str, tuple[Value, bool]]:
    if outcome.failed_checks - LIMITS:
        return {SOUND.name: ("failed", False)}
    return {} if outcome.unfinished_checks - LIMITS else {SOUND.name: ("passed", True)}


def latest_contents(node: Node, jobs: list[Job]) -> tuple[str, Facts]:
    known = [(job, outcome) for job, outcome in node.runs(jobs) if outcome.inventory]
    if not known:
        return node.name, {}
    job, outcome = known[-1]
    return outcome.host, job.facts_of(outcome)


class Campaign:
    def __init__(
        self, contract: Contract, nodes: list[Node], jobs: list[Job], latest_only: bool = False
    ) -> None:
        self.contract, self.nodes, self.latest_only = contract, nodes, latest_only
        contents = contract.judge([latest_contents(node, jobs) for node in nodes])
        self.kinds = {node.name: each.kind for node, each in zip(nodes, contents, strict=True)}
        runs = [(node.name, *run) for node in nodes for run in node.runs(jobs)]
        judged = contract.judge([(name, facts_for_judge(job, o)) for name, job, o in runs])
        self.judged: dict[str, list[Judgement]] = {node.name: [] for node in nodes}
        for (name, _, outcome), judgement in zip(runs, judged, strict=True):
            judgement.results |= soundness(outcome)
            self.judged[name].append(judgement)

    def rule_on(self, clause: Clause) -> Ruling:
        ruling = Ruling(clause, percent=self.contract.nodes_percent)
        for name, judged in self.judged.items():
            if clause.kind is not None and self.kinds[name] != clause.kind:
                continue
            results = [run.results[clause.name] for run in judged if clause.name in run.results]
            if clause is SOUND and self.contract.kinds and self.kinds[name] is None:
                results = [each for each in results if not each[1]]  # No kind has judged it.
            # A promise for jobs of one size is about the nodes that were in such a job.
            if results or not clause.conditions.keys() & SIZES:
                ruling.add(name, results, self.latest_only)
        if not clause.conditions.keys() & SIZES:
            counts = (n for kind, n in self.contract.kinds.items() if clause.kind in (None, kind))
            ruling.absent = max(0, sum(counts) - ruling.nodes)
        return ruling

    def rule_on_rating(self, clause: Clause, runs: list[RatedRun]) -> Ruling:
        """A rating is one figure of the whole machine, so no share of the nodes excuses it."""
        names = short_names({node.name for node in self.nodes} | {h for r in runs for h in r.hosts})
        own = {names[node.name].lower() for node in self.nodes}
        runs = [run for run in runs if not own or any(names[h].lower() in own for h in run.hosts)]
        judged = zip(runs, self.contract.judge([("", run.facts) for run in runs]), strict=True)
        counted = [(run, j.results[clause.name]) for run, j in judged if clause.name in j.results]
        counted = counted[-1:] if self.latest_only else counted
        ruling = Ruling(clause)
        for host in sorted({host for run, _ in counted for host in run.hosts}):
            ruling.add(host, [score for _, score in counted], False)
        return ruling

    def rulings(self, rated_runs: list[RatedRun]) -> list[Ruling]:
        clauses = self.contract.clauses
        parts = {clause.quantity.part for clause in clauses}
        only_ratings = not self.nodes and parts and parts <= RATED.keys()
        return [
            self.rule_on_rating(each, rated_runs)
            if each.quantity.part in RATED
            else self.rule_on(each)
            for each in ([] if only_ratings else [SOUND]) + clauses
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
