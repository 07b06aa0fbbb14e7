"""What clears a wrong answer or a low figure in a run of the suite or of HPCG."""

from collections.abc import Callable, Iterable

from .failures import Clearance, Standings
from .ledger import Node, Trial
from .records import RatedRun, Run


def is_valid(run: Run, app: str) -> bool:
    return (run.app, run.verdict, run.breach) == (app, "pass", "")


def repeats_rightly(wrong: RatedRun, run: Run) -> bool:
    """Whether a run is valid, and at least as large on each node."""

    def ranks_a_node(each: Run) -> float:
        return float(each.facts["ranks"]) / len(each.outcomes)

    return (
        isinstance(run, RatedRun)
        and is_valid(run, wrong.app)
        and run.size >= wrong.size
        and ranks_a_node(run) >= ranks_a_node(wrong)
    )


class RatedFailure:
    """Such a run names no rank, so it counts against all its nodes, and follows all its GPUs."""

    def __init__(self, standings: Standings, machine: set[Node], run: RatedRun) -> None:
        self.standings, self.machine, self.run = standings, machine, run
        self.own = standings.ledger.nodes_in(run) & machine
        self.trials = standings.ledger.trials_in[run]

    def homes_of(self, trial: Trial) -> set[Node]:
        return self.machine.intersection(trial.device.homes)

    def has_new_gpus(self) -> bool:
        """Whether each of its GPUs in the machine's nodes has a successor that is fully tried."""
        trials = [trial for trial in self.trials if trial.node in self.own]
        has_uuids = {trial.node for trial in trials} == self.own
        return has_uuids and all(map(self.standings.is_replaced, trials))

    def settle(self, reason: str, passes: Callable[[Run], bool], may_replace: bool) -> set[Node]:
        """Returns the nodes against which it stands. If there are none, it is listed as cleared."""
        standings, ledger = self.standings, self.standings.ledger
        if not standings.may_clear:
            return self.own.union(*map(self.homes_of, self.trials))

        def repeat_among(runs: Iterable[Run]) -> Run | None:
            return next(
                (r for r in runs if ledger.clocks.precedes(self.run, r) and passes(r)), None
            )

        on_one = next(iter(self.own)).runs if self.own else []
        together = repeat_among(run for run in on_one if self.own <= ledger.nodes_in(run))
        is_cleared = together or (may_replace and self.has_new_gpus())
        against = set() if is_cleared else set(self.own)
        cleared_by: dict[Node, Run | None] = dict.fromkeys(self.own, together)
        for trial in self.trials:
            if repeat := repeat_among(each.run for each in trial.device.trials):
                cleared_by |= dict.fromkeys(self.homes_of(trial), repeat)
            else:
                against |= self.homes_of(trial)
        for node, by in [] if against else cleared_by.items():
            how = "it has passed a repeat" if by else "its GPUs were replaced"
            standings.cleared.append(Clearance(node, self.run, reason, how, by))
        return against
