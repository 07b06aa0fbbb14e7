"""Lists of nodes as Slurm writes them, such as nid[001-128,200],login1."""

import itertools
import os
import re
from pathlib import Path
from typing import List, Tuple

from . import InputError

MOST_NODES = 1_000_000
LARGEST_FILE = 64 << 20
TERM = r"(?:[\w.-]|\[\d{1,9}(?:-\d{1,9})?(?:,\d{1,9}(?:-\d{1,9})?)*\])+"


def too_many(text: str) -> InputError:
    return InputError(f'the node list has more than {MOST_NODES} names, at "{text[:60]}"')


def numbers(ranges: str) -> List[str]:
    """The numbers inside one pair of brackets. They keep the width of their range's first."""
    found: List[str] = []
    for part in ranges.split(","):
        first, _, last = part.partition("-")
        span = range(int(first), int(last or first) + 1)
        if not span:
            raise InputError(f'the range "{part}" in the node list runs backwards')
        if len(found) + len(span) > MOST_NODES:
            raise too_many(ranges)
        found += [str(number).zfill(len(first)) for number in span]
    return found


def expand(text: str) -> List[str]:
    """Every name in a list. Commas or white space part them, and # begins a comment."""
    names: List[str] = []
    for term in re.findall(r"(?:\[[^][\s]*\]|[^,\s])+", re.sub(r"#.*", "", text)):
        if not re.fullmatch(TERM, term):
            raise InputError(f'{term[:60]!r} in the node list is not like "nid[001-128]"')
        pieces = re.split(r"[][]", term)
        choices, count = [], 1
        for n, piece in enumerate(pieces):
            choices.append(numbers(piece) if n % 2 else [piece])
            count *= len(choices[-1])
            if len(names) + count > MOST_NODES:
                raise too_many(term)
        names += map("".join, itertools.product(*choices))
    return names


def compress(names: List[str]) -> str:
    """A short list that expands to these names, in their order."""

    def parts(name: str) -> Tuple[str, str]:
        match = re.fullmatch(r"(.*?)([0-9]{0,9})", name)
        return (match[1], match[2]) if match else (name, "")

    terms = []
    for (stem, width), alike in itertools.groupby(map(parts, names), lambda p: (p[0], len(p[1]))):
        ends = [end for _, end in alike]
        if len(ends) == 1 or not width:
            terms += [stem + end for end in ends]
            continue
        # In a run of consecutive numbers, each is equally far from its place in the list.
        runs = itertools.groupby(enumerate(ends), lambda pair: int(pair[1]) - pair[0])
        spans = [[end for _, end in run] for _, run in runs]
        ranges = [f"{span[0]}-{span[-1]}" if span[1:] else span[0] for span in spans]
        terms.append(f"{stem}[{','.join(ranges)}]")
    return ",".join(terms)


def read(list_or_file: str) -> List[str]:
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
