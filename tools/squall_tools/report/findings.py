"""What the verification of a report has found."""

import math
from dataclasses import dataclass, field
from typing import Any

from ..files.runs import Report


@dataclass
class Findings:
    damage: list[str] = field(default_factory=list)  # No run has written this.
    breaches: list[str] = field(default_factory=list)  # A run has, but it is no valid result.
    marks: list[str] = field(default_factory=list)  # The result is valid, but a reader must know.
    checked: list[str] = field(default_factory=list)

    def expect(self, what: str, stated: Any, source: str, computed: float) -> None:
        """Two numbers that differ only by rounding. A report writes a NaN as a word."""
        both_unknown = math.isnan(computed) and stated == "nan"
        if not both_unknown and not math.isclose(
            float(stated), computed, rel_tol=1e-9, abs_tol=1e-15
        ):
            self.damage.append(f"{what} is {float(stated):.10g}, but {source} {computed:.10g}")

    def require_checks(self, report: Report, names: list[str]) -> None:
        present = {check["name"] for check in report["checks"]}
        if missing := [name for name in names if name not in present]:
            self.damage.append(f"checks are missing: {', '.join(missing)}")
