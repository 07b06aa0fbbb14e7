"""Gives each node one identity, under all the names that reports and lists have for it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..files.hostlist import short_names
from .records import Outcome, Run


@dataclass(eq=False)
class Identity:
    name: str  # the scheduler's, where a report has it
    names: set[str] = field(default_factory=set)
    is_listed: bool = False


def natural_order(name: str) -> list[tuple[int, str]]:
    return [(int(n or 0), text) for n, text in re.findall(r"(\d{1,18})|(\D+)", name)]


class Identities:
    """A name is the same in any letter case, and with or without its domain. A host name stands for
    the scheduler's name that a report has beside it, unless several nodes have that host name."""

    def __init__(self, runs: Sequence[Run], listed: list[str]) -> None:
        outcomes = [outcome for run in runs for outcome in run.outcomes]
        self.short = short_names({*listed, *(n for o in outcomes for n in (o.name, o.host))})
        self.listed = set(map(self.key, listed))
        self.by_key: dict[str, Identity] = {}
        self.aliases: dict[str, set[Identity]] = defaultdict(set)
        self.by_uuid: dict[str, set[Identity]] = defaultdict(set)
        self.of: dict[Outcome, Identity] = {}
        for outcome in filter(self.has_second_name, outcomes):
            node = self.of[outcome] = self.named(outcome.name)
            node.names.add(outcome.host)
            self.aliases[self.key(outcome.host)].add(node)
            for use in outcome.uses:
                self.by_uuid[use.uuid].add(node)
        for outcome in (outcome for outcome in outcomes if outcome not in self.of):
            self.of[outcome] = self.find(outcome.host, [use.uuid for use in outcome.uses])
        for name in listed:
            self.find(name, []).is_listed = True

    def key(self, name: str) -> str:
        return self.short[name].lower()

    def has_second_name(self, outcome: Outcome) -> bool:
        """A launcher can hand one node's name on to another. A list with both tells them apart."""
        names = {self.key(outcome.name), self.key(outcome.host)}
        return len(names) == 2 and not names <= self.listed

    def named(self, name: str) -> Identity:
        node = self.by_key.setdefault(self.key(name), Identity(self.short[name]))
        node.names.add(name)
        return node

    def find(self, name: str, uuids: list[str]) -> Identity:
        nodes = set() if self.key(name) in self.by_key else self.aliases[self.key(name)]
        if len(nodes) > 1:
            nodes = nodes & {node for uuid in uuids if uuid for node in self.by_uuid[uuid]}
        return next(iter(nodes)) if len(nodes) == 1 else self.named(name)

    def all(self) -> list[Identity]:
        return sorted(self.by_key.values(), key=lambda node: natural_order(node.name))
