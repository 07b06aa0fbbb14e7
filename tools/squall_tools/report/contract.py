"""A contract, as squall-judge has read it, and what that program makes of each node."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from .judge import ask
from .quantities import QUANTITIES, Quantity, Value

SIZES = ["ranks", "nodes"]
SHARED_PARTS = ["links", "collectives", "storage"]
Facts = Mapping[str, Value]


@dataclass
class Clause:
    quantity: Quantity
    name: str
    promise: str
    limit: Value = ""  # in the unit of a report
    # What must be so in a run for it to check this clause, such as its level and its ranks.
    conditions: dict[str, Value] = field(default_factory=dict)
    kind: str | None = None  # of the nodes to which it applies; by default all


@dataclass
class Judgement:
    kind: str | None
    # For each clause that the facts decide, by its name: the value, and whether that keeps it.
    results: dict[str, tuple[Value, bool]]


@dataclass
class Contract:
    path: Path
    title: str
    nodes_percent: float
    kinds: dict[str, int]  # how many nodes each is to have, or 0
    clauses: list[Clause]

    def judge(self, nodes: list[tuple[str, Facts]]) -> list[Judgement]:
        """Each node has its host's name, and what one run has found there, which may be nothing."""
        questions = (
            {"host": host, "facts": {name: for_json(value) for name, value in facts.items()}}
            for host, facts in nodes
        )
        answers = ask(["contract", str(self.path)], questions)[1:]
        return [
            Judgement(
                answer["kind"],
                {
                    clause.name: (facts[clause.quantity.name], is_kept)
                    for clause, is_kept in zip(self.clauses, answer["results"], strict=True)
                    if is_kept is not None
                },
            )
            for (_, facts), answer in zip(nodes, answers, strict=True)
        ]


def for_json(value: Value) -> Value:
    return value if isinstance(value, str) or math.isfinite(value) else str(value)


def read_contract(path: Path) -> Contract:
    (read,) = ask(["contract", str(path)], [])
    clauses = [
        Clause(
            **each
            | {"quantity": QUANTITIES[each["quantity"]], "conditions": dict(each["conditions"])}
        )
        for each in read["clauses"]
    ]
    return Contract(path, read["title"], read["nodes_percent"], read["kinds"], clauses)
