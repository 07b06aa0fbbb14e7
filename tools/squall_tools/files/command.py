"""A command that runs one of Squall's programs, and what that program says of itself."""

import json
import math
import os
from dataclasses import dataclass, field
from typing import Any

from . import InputError

# Each program has this text in its file, and in its answer to --describe.
MARK = "the answer of a Squall program to --describe"


@dataclass
class Description:
    """The answer to --describe, as docs/reports.md gives it."""

    program: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)  # of each setting: flag, deck or default
    writes: dict[str, str] = field(default_factory=dict)
    scaling: dict[str, Any] = field(default_factory=dict)
    least_seconds: float = 0
    figure_of_merit: str = ""
    axes: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)  # the inputs that do not exist

    def is_given(self, key: str) -> bool:
        return self.sources.get(key, "default") != "default"


def parse_description(output: str) -> Description | None:
    """A launcher or a wrapper may print lines of its own around the answer."""
    start = output.rfind("{", 0, max(output.find(MARK), 0))
    if start < 0:
        return None
    answer, _ = json.JSONDecoder().raw_decode(output, start)
    sources = {option["name"]: option["source"] for option in answer["options"]}
    names = ["program", "settings", "writes", "scaling", "least_seconds", "figure_of_merit"]
    return Description(
        sources=sources,
        axes=answer.get("axes", []),
        absent=[path for path in answer["reads"].values() if not os.path.exists(path)],
        **{name: answer[name] for name in names},
    )


class Command:
    """Words whose flags can be read and set. A value never begins with two dashes, so this needs no
    list of the flags that take one."""

    def __init__(self, words: list[str], start: int = 0) -> None:
        self.words = list(words)
        self.start = start  # the place of the program, which may come after a wrapper

    def places(self, key: str) -> list[int]:
        """Those of the words that hold a value of the flag."""
        flags = list(enumerate(self.words))[self.start + 1 :]
        joined = [n for n, word in flags if word.startswith(f"--{key}=")]
        return sorted(joined + [n + 1 for n, word in flags[:-1] if word == f"--{key}"])

    def flag(self, key: str) -> str | None:
        """Its last value, since that is the one which counts."""
        places = self.places(key)
        return self.words[places[-1]].removeprefix(f"--{key}=") if places else None

    def set(self, key: str, value: object) -> None:
        places = self.places(key)
        for place in places:
            is_joined = self.words[place].startswith(f"--{key}=")
            self.words[place] = f"--{key}={value}" if is_joined else str(value)
        if not places:
            self.words += [f"--{key}", str(value)]


def grown_settings(description: Description, ratio: float) -> tuple[dict[str, str], float]:
    """The settings for about `ratio` times the work, and the ratio that their whole sizes give."""
    scaling, settings = description.scaling, description.settings
    if scaling["by_itself"]:
        return {}, ratio
    if scaling["obstacle"] or not scaling["sizes"]:
        cause = (
            scaling["obstacle"] or f"{description.program} names no setting that scales its work"
        )
        raise InputError(f"the problem cannot be grown, since {cause}")
    factor = ratio ** (1 / sum(size["dimensions"] for size in scaling["sizes"]))
    grown, growth, refinement = {}, 1.0, 0.0
    for size in scaling["sizes"]:
        old = float(str(settings[size["setting"]]).lower().removeprefix(size["prefix"]))
        if size["is_logarithm"]:
            new, share = f"{round(old + math.log2(factor), 4):.9g}", factor
        else:
            new = str(max(round(old * factor), min(round(old), 1)))
            share = int(new) / old if old else factor
        grown[size["setting"]] = size["prefix"] + new
        growth *= share ** size["dimensions"]
        refinement = refinement or share
    for key in scaling["durations"]:
        if settings.get(key):
            grown[key] = f"{settings[key] / refinement ** scaling['step_power']:.9g}"
    return ({} if ratio == 1 else grown), growth
