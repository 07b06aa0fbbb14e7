"""What a campaign has shown of one clause, or of all of them together."""

import math
from dataclasses import dataclass, field
from fractions import Fraction

from .contract import Clause
from .quantities import Value, plain_number

MET, MISSED, UNTESTED = "met", "missed", "untested"


def worst_of(results: list[str]) -> str:
    return MISSED if MISSED in results else UNTESTED if UNTESTED in results else MET


@dataclass
class Tally:
    percent: float = 100
    met: int = 0
    missed: list[str] = field(default_factory=list)
    untested: list[str] = field(default_factory=list)
    absent: int = 0  # nodes that the contract counts, but that nothing names

    def add(self, name: str, result: str) -> None:
        if result == MET:
            self.met += 1
        else:
            (self.missed if result == MISSED else self.untested).append(name)

    @property
    def nodes(self) -> int:
        return self.met + len(self.missed) + len(self.untested) + self.absent

    @property
    def needed(self) -> int:
        return max(1, math.ceil(Fraction(str(self.percent)) * self.nodes / 100))

    @property
    def result(self) -> str:
        if self.met >= self.needed:
            return MET
        return MISSED if self.missed and self.nodes - len(self.missed) < self.needed else UNTESTED

    def __str__(self) -> str:
        others = {MISSED: len(self.missed), UNTESTED: len(self.untested) + self.absent}
        rest = "".join(f", {count} {state}" for state, count in others.items() if count)
        return f"{self.met} of {self.nodes} nodes{rest}" if self.nodes else "no node"


@dataclass
class Ruling:
    clause: Clause
    tally: Tally
    values: list[Value] = field(default_factory=list)  # but for those that are cleared
    why_untested: str = ""  # on the first such node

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
