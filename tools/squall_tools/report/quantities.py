"""The names, words and units of all that a run measures, from quantities.toml."""

import functools
import math
import tomllib
from dataclasses import dataclass
from pathlib import Path

Value = float | str


@dataclass(frozen=True)
class Quantity:
    name: str
    words: str
    part: str = ""
    key: str = ""
    rule: str = "floor"
    unit: str = ""
    scale: float = 1
    job: bool = False
    owner: str = "either"

    @property
    def is_text(self) -> bool:
        return self.rule in ("words", "version")

    def worst(self, values: list[float]) -> float:
        return max(values) if self.rule == "ceiling" else min(values)

    def text(self, value: Value) -> str:
        """A value from a report, as people read it: "1.2 GB/s"."""
        if isinstance(value, str):
            return value
        return f"{plain_number(value / self.scale)} {self.unit}".strip()


def plain_number(value: float) -> str:
    """Four digits without an exponent."""
    if value == 0 or not math.isfinite(value):
        return f"{value:g}"
    decimals = min(max(3 - math.floor(math.log10(abs(value))), 0), 12)
    return f"{value:.{decimals}f}".rstrip("0").rstrip(".") if decimals else f"{value:.0f}"


TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
QUANTITIES = {row["name"]: Quantity(**row) for row in TABLE["quantities"]}


def quantity_of(name: str) -> Quantity:
    """The name of an environment variable stays as it is."""
    return QUANTITIES.get(name) or Quantity(
        name, name.replace("_", " ") if name.islower() else name
    )


@functools.cache
def of_parts(*parts: str) -> list[Quantity]:
    return [quantity for quantity in QUANTITIES.values() if quantity.part in parts]
