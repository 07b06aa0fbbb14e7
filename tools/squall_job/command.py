"""The command that a job runs, and the settings that its flags and its deck give the program."""

import os
import re
from pathlib import Path
from typing import Dict, Iterator, List, Optional, Tuple

from . import BIN, SHARE, InputError

APP = re.compile(r"squall-(weather|squaresum|spmv|accept|suite)")
SWITCH = re.compile(r"-h|--(quiet|raw|allow-shared|help|version|list-kernels|kokkos-.*)")
LARGEST_DECK = 1 << 20
# A deck has only plain keys, and the values that matter here are numbers and strings on one line.
SETTING = re.compile(
    r"""^[ \t]*["']?([\w-]+)["']?[ \t]*=[ \t]*(?:"((?:[^"\\\n]|\\.)*)"|'(.*?)'|([^\s#]+))""", re.M
)


def find_deck(name: str) -> Optional[Path]:
    """Where the program will find it, if that is there now."""
    places = [Path(name)]
    if os.path.dirname(name) in ("", "inputs"):
        places.append(SHARE / "inputs" / (re.sub(r"\.toml$", "", Path(name).name) + ".toml"))
    return next((place for place in places if os.path.isfile(place)), None)


def read_deck(path: Path) -> Dict[str, str]:
    if path.stat().st_size > LARGEST_DECK:
        raise InputError(f"{path} is larger than the limit of 1 MiB")
    text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    return {
        key.lower().replace("_", "-"): re.sub(r'\\(["\\])', r"\1", basic) or literal or bare
        for key, basic, literal, bare in SETTING.findall(text)
    }


class Command:
    def __init__(self, words: List[str]) -> None:
        self.words = list(words)
        # A job does not find Squall's programs by name unless they are on its PATH.
        if words[0].startswith("squall-") and os.access(BIN / words[0], os.X_OK):
            self.words[0] = str(BIN / words[0])
        # The program may come after a wrapper, such as a profiler.
        names = [os.path.basename(word) for word in words]
        self.start = next((n for n, name in enumerate(names) if APP.fullmatch(name)), 0)
        self.app = names[self.start][len("squall-") :] if APP.fullmatch(names[self.start]) else ""
        plain = [self.words[place] for key, place in self.arguments() if not key]
        self.deck_name = next((word for word in plain if self.app or word.endswith(".toml")), "")
        self.deck_path = find_deck(self.deck_name) if self.deck_name else None
        self.deck = read_deck(self.deck_path) if self.deck_path else {}

    def arguments(self) -> Iterator[Tuple[str, int]]:
        """The name of each flag and the place of its value. A plain word has no name."""
        place = self.start + 1
        while place < len(self.words):
            word = self.words[place]
            following = self.words[place + 1 : place + 2]
            if not word.startswith("-"):
                yield "", place
            elif "=" in word:
                yield word.split("=")[0].lstrip("-") or "-", place
            elif following and not SWITCH.fullmatch(word) and not following[0].startswith("--"):
                place += 1
                yield word.lstrip("-") or "-", place
            place += 1

    def flag(self, key: str) -> Optional[str]:
        """Its last value, since that is the one which counts."""
        values = [self.words[place] for name, place in self.arguments() if name == key]
        return re.sub(f"^--{key}=", "", values[-1]) if values else None

    def setting(self, key: str) -> Optional[str]:
        value = self.flag(key)
        return self.deck.get(key) if value is None else value

    def one_of(self, *keys: str) -> Optional[str]:
        """Which of some keys that exclude each other is in force. A flag overrides the deck."""
        flags = [key for key in keys if self.flag(key) is not None]
        return next(iter(flags + [key for key in keys if key in self.deck]), None)

    def number(self, key: str, default: float) -> float:
        text = self.setting(key)
        return default if text is None else number_of(key, text)

    def set(self, key: str, value: str) -> None:
        places = [place for name, place in self.arguments() if name == key]
        for place in places:
            is_joined = self.words[place].startswith(f"--{key}=")
            self.words[place] = f"--{key}={value}" if is_joined else value
        if not places:
            self.words += [f"--{key}", value]


def number_of(key: str, text: str) -> float:
    if not re.fullmatch(
        r"\+?([0-9]{1,20}\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?", text.replace("_", "")
    ):
        raise InputError(f'--{key} "{text}" must be a number that is not negative')
    return float(text.replace("_", ""))
