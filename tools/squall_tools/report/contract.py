"""A contract, as squall-judge has read it, and what that program makes of each node."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .judge import ask
from .quantities import QUANTITIES, Quantity, Value

SIZES = ["ranks", "nodes"]
SHARED_PARTS = ["links", "collectives", "storage"]
Facts = dict[str, Value]


@dataclass
class Clause:
    quantity: Quantity
    name: str
    promise: str
    limit: Value = ""  # in the unit of a report
    # What must be so in a run for it to check this clause, such as its level and its ranks.
    conditions: dict[str, Value] = field(default_factory=dict)
    kind: str | None = None  # of the nodes to which it applies; by default all

    @property
    def has_size(self) -> bool:
        """Whether it is promised for jobs of one size, and so is about the nodes of such jobs."""
        return bool(self.conditions.keys() & SIZES)


@dataclass(slots=True)
class Judgement:
    """What one run shows of one device."""

    # For each clause: its value and whether that keeps it, or else why the run does not decide it.
    results: list[tuple[Value, bool] | str]
    memory_share: float | None  # of the installed memory, that was tested
    is_too_light: bool  # to count as a test at all


@dataclass
class Contract:
    path: Path
    title: str
    level: str  # which may be empty
    nodes_percent: float
    kinds: dict[str, int]  # how many nodes each is to have, or 0
    clauses: list[Clause]

    def ask(self, questions: Iterable[dict[str, Any]]) -> list[Any]:
        return ask(["contract", str(self.path)], questions)[1:]

    def kinds_of(self, nodes: Iterable[tuple[set[str], Facts]]) -> list[str | None]:
        """Each node has its names, and what it contains, which may be unknown."""
        questions = ({"names": sorted(names), "facts": facts} for names, facts in nodes)
        return [answer["kind"] for answer in self.ask(questions)]

    def judge(self, trials: Iterable[Facts]) -> list[Judgement]:
        return [Judgement(**each) for each in self.ask({"facts": f} for f in trials)]


def read_contract(path: Path) -> Contract:
    (read,) = ask(["contract", str(path)], [])
    clauses = [
        Clause(
            **each
            | {"quantity": QUANTITIES[each["quantity"]], "conditions": dict(each["conditions"])}
        )
        for each in read["clauses"]
    ]
    return Contract(
        path, read["title"], read["level"], read["nodes_percent"], read["kinds"], clauses
    )
