"""Holds each trial of a ledger to a contract, and finds what each node still lacks."""

import functools
from collections.abc import Iterator

from .contract import Clause, Contract, Facts, Judgement
from .failures import Failure, has_passed, job_of
from .jobs import RATED
from .ledger import Device, Ledger, Node, Trial
from .quantities import QUANTITIES, Quantity, Value, plain_number
from .records import Job

# Every node must pass a run, whatever the contract says.
SOUND = Clause(Quantity("", "the acceptance test", part="require"), "every node", "no check fails")
SPEEDS = ("rates", "links", "collectives", "storage")
GPUS_HAVE_LEFT = "half or more of the run's GPUs have left the machine"


def is_of_all_gpus(quantity: Quantity) -> bool:
    return quantity.part == "collectives" and quantity.name.startswith(("device_", "nccl_"))


class Evidence:
    def __init__(self, contract: Contract, ledger: Ledger, nodes: list[Node]) -> None:
        self.contract = contract
        self.places = {c.name: n for n, c in enumerate(contract.clauses)}
        self.clauses = [c for c in contract.clauses if c.quantity.part not in RATED]
        self.required = [c.quantity.name for c in self.clauses if c.quantity.part == "require"]
        self.of_all_gpus = {c.name for c in self.clauses if is_of_all_gpus(c.quantity)}
        self.soaks = {c.name for c in self.clauses if c.quantity.name == "soak_seconds"}
        self.speeds = {name for name, each in QUANTITIES.items() if each.part in SPEEDS}
        self.unasked = self.speeds - {clause.quantity.name for clause in self.clauses}
        trials = [t for n in ledger.nodes for t in n.trials if isinstance(t.run, Job)]
        trials = [trial for trial in trials if not trial.run.injected]
        self.judged: dict[Trial, Judgement] = dict(
            zip(trials, contract.judge(map(self.facts_of, trials)), strict=True)
        )
        self.sound = {trial for trial in trials if trial.is_sound()}
        contents = ((node.identity.names, self.contents_of(node)) for node in nodes)
        self.kinds = dict(zip(nodes, contract.kinds_of(contents), strict=True))
        machine = set(nodes)
        self.outdated = {run for run in ledger.runs if ledger.has_lost_its_gpus(run, machine)}
        self.kept = {
            trial: self.clauses_kept_by(trial) for trial in filter(self.counts_on, self.sound)
        }

    def facts_of(self, trial: Trial) -> Facts:
        """The speeds of a run that did not finish were never confirmed."""
        job, use = job_of(trial), trial.use
        known = job.facts | trial.outcome.inventory | use.measured
        left_out = self.unasked if job.finished else self.speeds
        facts = {name: value for name, value in known.items() if name not in left_out}
        if use.bus_id:
            facts["gpu"] = use.model
        for check in self.required:
            if has_passed(trial, check):
                facts[check] = "passed"
        return facts

    @staticmethod
    def contents_of(node: Node) -> Facts:
        """By its latest run. A build for CPUs sees no GPU, so one for GPUs comes first."""
        known = [outcome for _, outcome in node.outcomes() if outcome.inventory]
        known = [outcome for outcome in known if outcome.uses[0].bus_id] or known
        return {**known[-1].inventory, **known[-1].measured} if known else {}

    def clauses_for(self, node: Node) -> list[Clause]:
        return [SOUND, *(c for c in self.clauses if c.kind in (None, self.kinds[node]))]

    def result(self, trial: Trial, clause: Clause) -> tuple[Value, bool] | str:
        """The value and whether it keeps the clause, or else why this trial does not decide it."""
        judgement = self.judged[trial]
        if clause is not SOUND:
            return judgement.results[self.places[clause.name]]
        if not trial.is_whole():
            return trial.outcome.reason or "the run did not finish"
        if self.contract.level == "full" and trial.run.facts.get("level") != "full":
            return "it has passed only at the quick level"
        if judgement.is_too_light:
            percent = plain_number(100 * (judgement.memory_share or 0))
            return f"only {percent}% of its memory was tested"
        return "passed", True

    def clauses_kept_by(self, trial: Trial) -> set[str]:
        results = [*self.judged[trial].results, self.result(trial, SOUND)]
        pairs = zip([*self.places, SOUND.name], results, strict=True)
        kept = {name for name, result in pairs if not isinstance(result, str) and result[1]}
        if trial.device not in trial.node.devices and any(
            clause.quantity.part == "rates" for clause, _ in self.missed_by(trial)
        ):  # A slow card has not loaded its host, whose cooling may have been the cause.
            kept -= self.soaks
        return kept - self.of_all_gpus if trial.run in self.outdated else kept

    def is_kept(self, trial: Trial, clause: Clause) -> bool:
        return clause.name in self.kept.get(trial, ())

    def counts_on(self, trial: Trial) -> bool:
        """A build for CPUs says nothing of the GPUs that a node has."""
        devices = trial.node.devices
        return trial in self.judged and bool(
            trial.use.bus_id or not devices or not devices[0].use.bus_id
        )

    def missed_by(self, trial: Trial) -> Iterator[tuple[Clause, Value]]:
        for clause in self.clauses:
            result = self.judged[trial].results[self.places[clause.name]]
            if not isinstance(result, str) and not result[1] and self.concerns(clause, trial):
                yield clause, result[0]

    def misses(self) -> Iterator[Failure]:
        for trial in filter(self.counts_on, self.judged):
            for clause, value in self.missed_by(trial):
                quantity = clause.quantity
                reason = f"{quantity.words} is {quantity.text(value)}, not {clause.promise}"
                passes = functools.partial(self.is_kept, clause=clause)
                yield Failure(trial, clause.name, quantity, reason, passes, is_doubt=quantity.job)

    def concerns(self, clause: Clause, trial: Trial) -> bool:
        """The whole job's figure counts once for a node."""
        if clause.quantity.job and trial.use is not trial.outcome.uses[0]:
            return False
        nodes = [node for node in (trial.node, *trial.device.homes) if node in self.kinds]
        return any(clause.kind in (None, self.kinds[node]) for node in nodes)

    def why_untested(self, trials: list[Trial], clause: Clause) -> str:
        """An empty string if one of these trials is evidence for the clause."""
        for trial in trials:
            if clause.name in self.kept.get(trial, ()):
                return ""
        if clause.name in self.of_all_gpus and any(t.run in self.outdated for t in trials):
            return GPUS_HAVE_LEFT
        last = next(filter(self.counts_on, reversed(trials)), None)
        result = self.result(last, clause) if last else "no run has tried it"
        return result if isinstance(result, str) else "no run has passed it to its end"

    def lack_of(self, node: Node, clause: Clause) -> str:
        """Why the clause has no evidence on the node and on each of its devices, or nothing."""
        if not node.trials:
            return "it was in no job"
        if clause is SOUND and self.contract.kinds and self.kinds[node] is None:
            return "no kind of node in the contract has it"
        if why := node.why_unknown() or self.why_untested(node.trials, clause):
            return why
        quantity = clause.quantity
        is_of_the_host = quantity.owner == "host" or (quantity.job and quantity.part != "require")
        for device in [] if is_of_the_host else node.devices:
            if why := self.why_untested(device.trials, clause):
                return f"{device}: {why}"
        return ""

    def values_of(self, node: Node, clause: Clause, against: list[Failure]) -> list[Value]:
        """Those of its present devices that count, and those that stand against it."""
        if clause.quantity.part == "require":
            return (
                ["failed"] if against else ["passed"] * (not self.why_untested(node.trials, clause))
            )
        kept = [t for device in node.devices for t in device.trials if self.is_kept(t, clause)]
        results = (self.result(trial, clause) for trial in kept + [each.trial for each in against])
        return [result[0] for result in results if not isinstance(result, str)]

    def was_in_its_job(self, node: Node, clause: Clause) -> bool:
        trials = filter(self.counts_on, node.trials)
        return any(not isinstance(self.result(trial, clause), str) for trial in trials)

    def is_tried(self, device: Device, node: Node, _failed: Trial) -> bool:
        """Whether it has evidence for every clause that its node must meet."""
        clauses = self.clauses_for(node) if node in self.kinds else []
        return not any(
            self.why_untested(device.trials, clause)
            for clause in clauses
            if not clause.has_size
            and not (clause.quantity.job and clause.quantity.part != "require")
        )
