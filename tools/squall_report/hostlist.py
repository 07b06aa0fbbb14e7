"""Lists of nodes as Slurm writes them, such as nid[001-128,200],login1."""

from __future__ import annotations

import itertools
import math
import os
import re
from pathlib import Path

from . import InputError

MOST_NODES = 1_000_000
LARGEST_FILE = 64 << 20
TERM = r"(?:[\w.-]|\[\d{1,9}(?:-\d{1,9})?(?:,\d{1,9}(?:-\d{1,9})?)*\])+"


def too_many(text: str) -> InputError:
    return InputError(f'the node list has more than {MOST_NODES} names, at "{text[:60]}"')


def numbers(ranges: str) -> list[str]:
    """The numbers inside one pair of brackets. They keep the width of their range's first."""
    found: list[str] = []
    for part in ranges.split(","):
        first, _, last = part.partition("-")
        span = range(int(first), int(last or first) + 1)
        if not span:
            raise InputError(f'the range "{part}" in the node list runs backwards')
        if len(found) + len(span) > MOST_NODES:
            raise too_many(ranges)
        found += [str(number).zfill(len(first)) for number in span]
    return found


def expand(text: str) -> list[str]:
    """Every name in a list. Commas or white space part them, and # begins a comment."""
    names: list[str] = []
    for term in re.findall(r"(?:\[[^][\s]*\]|[^,\s])+", re.sub(r"#.*", "", text)):
        if not re.fullmatch(TERM, term):
            raise InputError(f'{term[:60]!r} in the node list is not like "nid[001-128]"')
        pieces = re.split(r"[][]", term)
        choices = [numbers(piece) if n % 2 else [piece] for n, piece in enumerate(pieces)]
        if len(names) + math.prod(map(len, choices)) > MOST_NODES:
            raise too_many(term)
        names += map("".join, itertools.product(*choices))
    return names


def read(list_or_file: str) -> list[str]:
    if os.path.isfile(list_or_file):
        if os.path.getsize(list_or_file) > LARGEST_FILE:
            raise InputError(f"{list_or_file} is larger than the limit of 64 MiB")
        try:
            names = expand(Path(list_or_file).read_text(encoding="utf-8-sig"))
        except UnicodeDecodeError as error:
            raise InputError(f"{list_or_file} is not in UTF-8; save it as that") from error
    elif "/" in list_or_file or list_or_file.lower().endswith(".txt"):
        raise InputError(f"there is no file {list_or_file}")
    else:
        names = expand(list_or_file)
    if not names:
        raise InputError(f'the node list "{list_or_file}" is empty')
    return names
