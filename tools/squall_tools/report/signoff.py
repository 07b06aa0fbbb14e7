"""Holds a whole campaign to a contract. A clause is met only where there is evidence for it."""

import functools
from collections import Counter
from dataclasses import dataclass, field

from ..files.hostlist import compress
from .contract import Clause, Contract
from .evidence import GPUS_HAVE_LEFT, SOUND, Evidence
from .failures import Failure, Standings, failed_checks
from .jobs import RATED
from .ledger import Ledger, Node
from .ratings import RatedFailure, is_valid, repeats_rightly
from .records import LIMITS, Job, RatedRun
from .rulings import MET, MISSED, UNTESTED, Ruling, Tally, worst_of


@dataclass
class NodeResult:
    result: str = MET
    reasons: list[str] = field(default_factory=list)

    def add(self, result: str, reason: str) -> None:
        self.result = worst_of([self.result, result])
        if reason and reason not in self.reasons:
            self.reasons.append(reason)


def is_against(failure: Failure, clause: Clause) -> bool:
    if failure.quantity.part in ("require", ""):
        return clause is SOUND or clause.quantity.name == failure.test
    return clause.name == failure.test


class SignOff:
    def __init__(self, contract: Contract, ledger: Ledger, may_clear: bool = True) -> None:
        ledger.require_no_copies()
        self.contract, self.ledger = contract, ledger
        self.is_listed = any(node.identity.is_listed for node in ledger.nodes)
        self.nodes = [
            node
            for node in ledger.nodes
            if (node.identity.is_listed if self.is_listed else node.outcomes())
        ]
        self.own = set(self.nodes)
        self.rated_runs = [run for run in ledger.runs if isinstance(run, RatedRun)]
        self.scores: set[RatedRun] = set()  # that a clause rests on
        self.evidence = Evidence(contract, ledger, self.nodes)
        self.standings = Standings(ledger, may_clear, self.evidence.is_tried)
        self.standings.add(f for f in failed_checks(ledger, self.own) if f.test not in LIMITS)
        self.standings.add(self.evidence.misses())
        self.results = {node: NodeResult() for node in self.nodes}
        self.wrong_answers = self.find_wrong_answers()

        clauses = contract.clauses
        has_jobs = any(isinstance(run, Job) for run in ledger.runs)
        only_ratings = bool(clauses) and not has_jobs and not self.evidence.clauses
        self.rulings = [
            self.rule_on_rating(each) if each.quantity.part in RATED else self.rule_on(each)
            for each in ([] if only_ratings else [SOUND]) + clauses
        ]
        rated = {node for run in self.scores for node in ledger.nodes_in(run)}
        for node in self.own - rated if only_ratings else []:
            self.results[node].add(UNTESTED, "it was in no run that counts")
        kinds = list(contract.kinds) if len(contract.kinds) > 1 else []
        self.shares = {kind: self.share_of(kind) for kind in [None, *kinds]}

    def absent(self, kind: str | None, present: int) -> int:
        """How many nodes the contract counts that nothing names."""
        if kind is not None:
            return max(0, self.contract.kinds[kind] - present)
        seen = Counter(self.evidence.kinds.values())
        return max(0, sum(max(n, seen[k]) for k, n in self.contract.kinds.items()) - present)

    def nodes_of(self, kind: str | None) -> list[Node]:
        return [node for node in self.nodes if kind in (None, self.evidence.kinds[node])]

    def reason_for(self, failure: Failure, node: Node) -> str:
        trial = failure.trial
        moved = f", when {trial.device} was on {trial.node.name}" * (trial.node is not node)
        doubt = self.ledger.clocks.doubted.get(trial.run)
        return f"{failure.reason} ({trial.run.file}{moved}{f'; {doubt}' if doubt else ''})"

    def rule_on(self, clause: Clause) -> Ruling:
        ruling = Ruling(clause, Tally(self.contract.nodes_percent))
        evidence = self.evidence
        for node in self.nodes_of(clause.kind):
            against = [each for each in self.standings.against[node] if is_against(each, clause)]
            if not against and clause.has_size and not evidence.was_in_its_job(node, clause):
                continue
            lack = "" if against else evidence.lack_of(node, clause)
            result = MISSED if against else UNTESTED if lack else MET
            ruling.tally.add(node.name, result)
            ruling.why_untested = ruling.why_untested or (lack and f"{node.name}: {lack}")
            is_general = clause is SOUND or not node.trials or node.why_unknown()
            self.results[node].add(
                result, lack if is_general else lack and f"{clause.name}: {lack}"
            )
            for failure in against:
                self.results[node].add(result, self.reason_for(failure, node))
            ruling.values += evidence.values_of(node, clause, against)
        if not clause.has_size:
            ruling.tally.absent = self.absent(clause.kind, ruling.tally.nodes)
        if not ruling.why_untested and ruling.tally.result == UNTESTED:
            few = (
                "no job of that size has measured it"
                if clause.has_size
                else "no report has its nodes"
            )
            ruling.why_untested = few
        return ruling

    def failure_of(self, run: RatedRun) -> RatedFailure:
        return RatedFailure(self.standings, self.own, run)

    def rule_on_rating(self, clause: Clause) -> Ruling:
        """A rating is one figure of the whole machine, so no share of the nodes excuses it."""
        ruling = Ruling(
            clause, Tally(), why_untested="no valid run on the machine's own nodes has it"
        )
        if clause.quantity.part == "suite" and "version" not in clause.conditions:
            ruling.why_untested = "[suite] has no version, and scores of two versions are unlike"
            return ruling
        valid = (run for run in self.rated_runs if is_valid(run, clause.quantity.part))
        runs = [run for run in valid if self.ledger.nodes_in(run) <= self.own]
        place = self.contract.clauses.index(clause)
        results = (each.results[place] for each in self.contract.judge(run.facts for run in runs))
        scores = {run: r for run, r in zip(runs, results, strict=True) if not isinstance(r, str)}
        passes = {run for run, (_, is_kept) in scores.items() if is_kept}.__contains__
        for run, (value, is_kept) in list(scores.items()):
            reason = f"{clause.quantity.words} is {clause.quantity.text(value)}"
            if is_kept and run in self.evidence.outdated:
                ruling.why_untested = f"{run.file}: {GPUS_HAVE_LEFT}"
                del scores[run]
            elif not is_kept and not self.failure_of(run).settle(reason, passes, may_replace=False):
                del scores[run]
        result = MET if all(is_kept for _, is_kept in scores.values()) else MISSED
        used = {node for run in scores for node in self.ledger.nodes_in(run)}
        for node in (node for node in self.nodes if node in used):
            ruling.tally.add(node.name, result)
        ruling.values = [value for value, _ in scores.values()]
        self.scores.update(scores)
        return ruling

    def find_wrong_answers(self) -> list[str]:
        """Those that are not cleared. No share of the nodes excuses one."""
        against = self.standings.against
        nodes = [node for node in self.nodes if any(each.is_wrong for each in against[node])]
        found = (
            [f"a wrong answer on {compress([n.name for n in nodes])} is not cleared"]
            if nodes
            else []
        )
        for run in self.rated_runs:
            if run.verdict != "wrong" or run.injected:
                continue
            passes = functools.partial(repeats_rightly, run)
            reason = f"a run of squall-{run.app} gave a wrong answer"
            if blocked := self.failure_of(run).settle(reason, passes, may_replace=True):
                found.append(f"a wrong answer of squall-{run.app} in {run.file} is not cleared")
                for node in blocked:
                    self.results[node].add(MISSED, found[-1])
        return found

    def share_of(self, kind: str | None) -> Tally:
        """Of the nodes that meet every clause."""
        tally = Tally(self.contract.nodes_percent)
        for node in self.nodes_of(kind):
            tally.add(node.name, self.results[node].result)
        tally.absent = self.absent(kind, tally.nodes)
        return tally

    def obstacles(self) -> list[tuple[str, str]]:
        """All that keeps the contract from being met, each with its result."""
        found = [(MISSED, each) for each in self.wrong_answers]
        kinds = self.contract.kinds
        if not (self.is_listed or (kinds and all(kinds.values()))):
            why = "the machine's size is unknown; give --nodes, or a count for each kind of node"
            found.append((UNTESTED, why))
        for ruling in self.rulings:
            result, name = ruling.tally.result, ruling.clause.name
            if result == MISSED:
                found.append((result, f"{name} is missed on {compress(ruling.tally.missed)}"))
            elif result == UNTESTED:
                found.append((result, f"{name} is untested: {ruling.why_untested}"))
        for kind, tally in self.shares.items():
            if tally.result != MET:
                which = f"nodes of the kind {kind}" if kind else "nodes"
                words = f"{tally.met} of {tally.nodes} {which} meet every clause"
                found.append((tally.result, f"{words}, and {tally.needed} must"))
        return found
