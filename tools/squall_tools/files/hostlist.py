"""Lists of nodes as Slurm writes them, such as nid[001-128,200],login1."""

import itertools
import os
import re
from collections import defaultdict
from pathlib import Path

from . import InputError

MOST_NODES = 1_000_000
LARGEST_FILE = 64 << 20
LONGEST_NAME = 253  # as in DNS
HEADING = r"(?i)(node|host)s?[ _-]?(list|names?)?|names?"
FILE_ENDINGS = (".txt", ".lst", ".list", ".csv", ".hosts", ".nodes")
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


def terms_of(text: str) -> list[str]:
    """Commas or white space part them, and # begins a comment."""
    return re.findall(r"(?:\[[^][\s]*\]|[^,\s])+", re.sub(r"#.*", "", text))


def expand(text: str) -> list[str]:
    """Every name in a list."""
    names: list[str] = []
    for term in terms_of(text):
        if not re.fullmatch(TERM, term) or term.isdigit():
            raise InputError(f'{term[:60]!r} in the node list is not like "nid[001-128]"')
        pieces = re.split(r"[][]", term)
        if len(re.sub(r"\[(\d+)[^]]*\]", r"\1", term)) > LONGEST_NAME:
            raise InputError(f"{term[:60]!r}... is longer than a host's {LONGEST_NAME} characters")
        choices, count = [], 1
        for n, piece in enumerate(pieces):
            choices.append(numbers(piece) if n % 2 else [piece])
            count *= len(choices[-1])
            if len(names) + count > MOST_NODES:
                raise too_many(term)
        names += map("".join, itertools.product(*choices))
    return names


def short_names(names: set[str]) -> dict[str, str]:
    """Slurm knows a host without its domain. That is kept only where it tells two hosts apart."""
    short = {name: name if re.fullmatch(r"[\d.]+", name) else name.split(".")[0] for name in names}
    domains = defaultdict(set)
    for name in names:
        if name != short[name]:
            domains[short[name].lower()].add(name.lower())
    return {name: name if len(domains[short[name].lower()]) > 1 else short[name] for name in names}


def compress(names: list[str]) -> str:
    """A short list that expands to these names, in their order."""

    def parts(name: str) -> tuple[str, str]:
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


def without_heading(text: str, file: str) -> str:
    """sinfo and spreadsheets put a title above the names."""
    first, _, rest = re.sub(r"#.*", "", text).strip().partition("\n")
    if re.fullmatch(HEADING, first.strip(" \t,")):
        return rest
    is_title = not re.search(r"\d", first) and not first.islower() and rest.islower()
    if is_title and re.search(r"\d", rest):
        raise InputError(
            f"{file} begins with {first[:60]!r}; if that is a heading, put # before it"
        )
    return text


def require_names_alone(text: str, file: str) -> None:
    """A table of nodes has further columns, such as their states, whose words are unlike names."""

    def stem(term: str) -> str:
        return re.sub(r"\[.*|\d.*", "", term).lower()

    lines = [line for line in re.sub(r"#.*", "", text).splitlines() if terms_of(line)]
    rows = [terms_of(line) for line in lines]
    stems = {stem(row[0]) for row in rows}
    is_table = sum(len(row) > 1 for row in rows) > 1
    for line, (first, *others) in zip(lines, rows, strict=True):
        for term in (term for term in others if stem(term) not in stems and "[" not in term):
            is_word = stem(term) == term.lower() and stem(first) != first.lower()
            if is_table or (is_word and (len(rows) > 1 or len(line.split()) > 1)):
                raise InputError(
                    f"{file} has {term[:60]!r} beside {first[:60]!r}, as if it had several "
                    "columns; keep the names alone, and put each on a line of its own"
                )


def read(list_or_file: str, may_be_empty: bool = False) -> list[str]:
    if os.path.isfile(list_or_file):
        if os.path.getsize(list_or_file) > LARGEST_FILE:
            raise InputError(f"{list_or_file} is larger than the limit of 64 MiB")
        try:
            text = Path(list_or_file).read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            raise InputError(f"{list_or_file} is not in UTF-8; save it as that") from error
        text = without_heading(text, list_or_file)
        names = expand(text)
        require_names_alone(text, list_or_file)
    elif "/" in list_or_file or list_or_file.lower().endswith(FILE_ENDINGS):
        raise InputError(f"there is no file {list_or_file[:300]}, and it is no node's name")
    else:
        names = expand(list_or_file)
    if not names and not may_be_empty:
        raise InputError(f'the node list "{list_or_file}" is empty')
    return names
