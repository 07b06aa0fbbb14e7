"""Reads a contract. squall-accept reads the same files, and a test holds the two to each other."""

import difflib
import fnmatch
import math
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

from . import InputError
from .quantities import QUANTITIES, Quantity, Value, of_parts

LARGEST_CONTRACT = 1 << 20
MOST_DOTS = 4000
MOST_KINDS = 100
SIZES = ["ranks", "nodes"]
SUITE_KEYS = ["size", "scaling", "version"]
TOP_KEYS = ["format", "title", "level", "nodes_percent", "soak_minutes", "require", "node"]
SHARED_PARTS = ["links", "collectives", "storage"]
Facts = Mapping[str, Value]


def spaced_words(name: str) -> str:
    return " " + "".join(word.lower() + " " for word in re.findall(r"[A-Za-z0-9]+", name))


@dataclass
class Clause:
    quantity: Quantity
    name: str
    limit: Value  # in the quantity's unit
    # What must be so in a run for it to check this clause, such as its level and its ranks.
    conditions: dict[str, Value] = field(default_factory=dict)
    kind: str | None = None  # of the nodes to which it applies; by default all

    def applies_to(self, facts: Facts) -> bool:
        return all(facts.get(name) == wanted for name, wanted in self.conditions.items())

    def keeps(self, value: Value) -> bool:
        if self.quantity.part == "require":
            return value == "passed"
        if isinstance(self.limit, str):
            return spaced_words(self.limit) in spaced_words(str(value))
        amount = float(value) / self.quantity.scale
        return amount <= self.limit if self.quantity.rule == "ceiling" else amount >= self.limit

    def promise(self) -> str:
        if isinstance(self.limit, str):
            return self.limit
        bound = "at most" if self.quantity.rule == "ceiling" else "at least"
        return f"{bound} {self.quantity.text(self.limit * self.quantity.scale)}"


@dataclass
class Kind:
    name: str
    hosts: list[str] = field(default_factory=list)
    count: int = 0

    def names(self, host: str) -> bool:
        patterns = (start.lower() + end for start in self.hosts for end in ("", ".*"))
        return any(fnmatch.fnmatchcase(host.lower(), pattern) for pattern in patterns)


@dataclass
class Contract:
    title: str = ""
    nodes_percent: float = 100
    kinds: list[Kind] = field(default_factory=list)
    clauses: list[Clause] = field(default_factory=list)

    def distance(self, kind: Kind, facts: Facts) -> tuple[bool, bool, bool, float]:
        contents = {
            clause.quantity.name: clause
            for clause in self.clauses
            if clause.kind == kind.name and clause.quantity.part == "contents"
        }

        def differs(name: str) -> bool:
            return name in contents and not (name in facts and contents[name].keeps(facts[name]))

        apart = sum(
            abs(math.log(float(facts[name]) / clause.quantity.scale / clause.limit))
            for name, clause in contents.items()
            if not isinstance(clause.limit, str) and facts.get(name)
        )
        wants_gpu = any(name.startswith("gpu") for name in contents)
        other_gpu = differs("gpu") or wants_gpu != ("gpu" in facts)
        return not kind.hosts, other_gpu, differs("processor"), apart

    def kind_of(self, host: str, facts: Facts) -> str | None:
        """A node that has lost a part must stay in its kind, and not pass as a lesser one."""
        possible = [kind for kind in self.kinds if not kind.hosts or kind.names(host)]
        if not facts:  # Then only its name can tell.
            possible = [kind for kind in possible if kind.hosts] or possible
            return possible[0].name if len(possible) == 1 else None
        nearest = min(possible, key=lambda kind: self.distance(kind, facts), default=None)
        return nearest.name if nearest else None


class Reader:
    def __init__(self, path: Path, file: dict[str, Any]) -> None:
        self.path = path
        self.contract = Contract()
        self.level: dict[str, Value] = {}
        for key, value in file.items():
            if key.lower() == "format" and self.number(key, value) != 1:
                self.reject(key, "is later than this release reads")
        top = self.known("the contract", file, [*TOP_KEYS, *SHARED_PARTS, "suite"])
        if "level" in top:
            self.level["level"] = self.choice("level", top["level"], ["quick", "full"])
        self.contract.title = self.string("title", top.get("title", ""))
        self.contract.nodes_percent = self.number("nodes_percent", top.get("nodes_percent", 100))
        if self.contract.nodes_percent > 100:
            self.reject("nodes_percent", "must be at most 100")
        if "node" in top:
            self.read_kinds(top["node"])
        for part in SHARED_PARTS:
            self.read_table(part, top.get(part, {}), [part], [*SIZES, "ranks_per_node"])
        self.read_table("suite", top.get("suite", {}), ["suite"], [*SIZES, *SUITE_KEYS])
        if "soak_minutes" in top:
            minutes = self.number("soak_minutes", top["soak_minutes"])
            self.add(Clause(QUANTITIES["soak_seconds"], "soak_minutes", minutes, self.level))
        checks = [quantity.name for quantity in of_parts("require")]
        wanted = {self.choice("require", item, checks) for item in self.items("require", top)}
        for name in (name for name in checks if name in wanted):
            self.add(Clause(QUANTITIES[name], f"require.{name}", "checked and passed"))

    def add(self, clause: Clause) -> None:
        self.contract.clauses.append(clause)

    def reject(self, key: str, why: str) -> NoReturn:
        raise InputError(f"{self.path}: {key[:200]} {why}")

    def known(self, name: str, table: Any, keys: list[str]) -> dict[str, Any]:
        if not isinstance(table, dict):
            self.reject(name, "must be a table")
        plain: dict[str, Any] = {}
        for written, value in table.items():
            key = written.lower().replace("-", "_")
            if key not in keys:
                (near,) = difflib.get_close_matches(key[:64], keys, 1, 0)
                self.reject(f"unknown key {written!r} in {name};", f"did you mean {near}?")
            if key in plain:
                self.reject(key, "is given twice")
            plain[key] = value
        return plain

    def number(self, key: str, value: Any) -> float:
        largest = 2**63 if isinstance(value, int) else math.inf
        if type(value) not in (int, float) or not 0 < value < largest:
            self.reject(key, "must be a number above 0, without quotes")
        return float(value)

    def whole(self, key: str, value: Any) -> int:
        if self.number(key, value) % 1:
            self.reject(key, "must be a whole number")
        return int(value)

    def string(self, key: str, value: Any) -> str:
        if not isinstance(value, str):
            self.reject(key, "must be quoted text")
        return value

    def choice(self, key: str, value: Any, choices: list[str]) -> str:
        word = self.string(key, value).lower().replace("-", "_")
        if word not in choices:
            self.reject(key, f"cannot be {word[:200]!r}; choose from {', '.join(choices)}")
        return word

    def items(self, key: str, table: dict[str, Any]) -> list[Any]:
        if not isinstance(table.get(key, []), list):
            self.reject(key, "must be a list, in square brackets")
        return list(table.get(key, []))

    def read_kinds(self, node: Any) -> None:
        tables = (
            [isinstance(each, dict) for each in node.values()] if isinstance(node, dict) else []
        )
        if any(tables) and not all(tables):
            self.reject(
                "node", "has both keys and kinds; put each key into a table such as [node.gpu]"
            )
        if len(tables) > MOST_KINDS:
            self.reject("node", f"has more than {MOST_KINDS} entries")
        for name, table in sorted(node.items()) if any(tables) else [("", node)]:
            keys = ["ranks_per_node", "threads", "hosts", "count"]
            title = f"node.{name}" if any(tables) else "node"
            plain = self.read_table(title, table, ["contents", "rates"], keys, name)
            hosts = [self.string("hosts", item) for item in self.items("hosts", plain)]
            if re.search(r"[][\\,]", "".join(hosts)):
                self.reject("hosts", 'takes names with * and ?, such as "gpu*", and no ranges')
            count = self.whole("count", plain["count"]) if "count" in plain else 0
            self.contract.kinds.append(Kind(name, hosts, count))

    def read_table(
        self, name: str, table: Any, parts: list[str], keys: list[str], kind: str | None = None
    ) -> dict[str, Any]:
        """The table has the `keys`, and those of the quantities of these `parts`."""
        plain = self.known(name, table, keys + [quantity.key for quantity in of_parts(*parts)])
        conditions = {} if name == "suite" else dict(self.level)
        if "size" in plain:
            conditions["size"] = self.choice("size", plain["size"], ["small", "medium", "large"])
        if name == "suite":
            scaling = plain.get("scaling", "weak")
            conditions["scaling"] = self.choice("scaling", scaling, ["weak", "strong"])
        for key in ("version", *SIZES, "ranks_per_node", "threads"):
            if key in plain:
                conditions[key] = self.whole(key, plain[key])
        if "score" in plain and not ("size" in plain and plain.keys() & SIZES):
            self.reject(name, "has a score, which needs its size, and its ranks or nodes")
        for quantity in (quantity for quantity in of_parts(*parts) if quantity.key in plain):
            key, value = f"{name}.{quantity.key}", plain[quantity.key]
            limit = self.string(key, value) if quantity.rule == "words" else self.number(key, value)
            if isinstance(limit, str) and spaced_words(limit) == " ":
                self.reject(key, "has no word in it")
            self.add(Clause(quantity, key, limit, conditions if quantity.is_speed else {}, kind))
        return plain


def parse_contract(text: str, path: Path) -> Contract:
    # The parser's time grows with the square of the dots in a key.
    keyed = (
        line for line in text.split("\n") if not re.fullmatch(r"\s*#(?!.*(\"{3}|'{3})).*", line)
    )
    if sum(line.count(".") for line in keyed) > MOST_DOTS:
        raise InputError(f"{path} has more than the limit of {MOST_DOTS} dots outside its comments")
    try:
        return Reader(path, tomllib.loads(text)).contract
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from error


def read_contract(path: Path) -> Contract:
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    if path.stat().st_size > LARGEST_CONTRACT:
        raise InputError(f"{path} is larger than the limit of 1 MiB")
    try:
        return parse_contract(path.read_bytes().decode("utf-8-sig"), path)
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not in UTF-8; save it as that") from error
