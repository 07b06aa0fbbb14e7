"""Writes the reference of the public headers from their comments.

A comment is the contract of the declarations that follow it, up to a blank line, and of their
overloads. A type's contract also covers its data, its enumerators and its special members.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from declarations import Declaration, Header, read_header

PARTS = {
    "array": "Arrays",
    "launch": "Launchers",
    "math": "Mathematics",
    "pool": "The pool",
    "timer": "Timers",
    "runtime": "The runtime",
    "comm": "Communication",
    "io": "Files",
    "grid": "Grids and fields",
    "particles": "Particles",
    "sparse": "Sparse matrices",
    "app": "Programs",
    "simulation": "The time loop",
    "yakl": "YAKL's names",
}
# The files in which a public header has some of its names declared.
DECLARED_IN = {
    "squall/array/array.hpp": ["array_members.hpp", "shape.hpp"],
    "squall/math/intrinsics.hpp": ["reductions.hpp", "small_matrix.hpp"],
}


class Undocumented(Exception):
    pass


def prose(comment: str) -> str:
    """A comment as Markdown, in which only its `code` is markup."""
    pieces = comment.split("`")
    pieces[::2] = [re.sub(r"([*_\[\]])", r"\\\1", p).replace("<", "&lt;") for p in pieces[::2]]
    return "`".join(pieces)


def code(lines: list[str]) -> str:
    return "```cpp\n" + "\n".join(lines) + "\n```"


class Writer:
    def __init__(self, headers: list[Header]) -> None:
        self.hidden = {d.full_name: d for h in headers for d in h.declarations if d.is_detail}
        self.missing: set[str] = set()

    def members(self, owner: Declaration) -> Iterator[Declaration]:
        """Its own, and those that it inherits from classes that are not public themselves."""
        yield from owner.members
        for base in owner.bases:
            for space in owner.space, "squall":
                hidden = self.hidden.get(f"{space.removesuffix('::detail')}::detail::{base}")
                if hidden and hidden is not owner:
                    yield from self.members(hidden)
                    break

    def blocks(self, declarations: list[Declaration], level: int) -> Iterator[str]:
        groups: list[list[Declaration]] = []
        for each in declarations:
            last = groups[-1][-1] if groups else None
            goes_on = last and (each.name == last.name or not each.is_after_gap)
            if goes_on and last and not each.comment and not each.is_type and not last.is_type:
                groups[-1].append(each)
            else:
                groups.append([each])
        for group in groups:
            first = group[0]
            if first.is_note:
                yield prose(first.comment)
                continue
            if not first.comment:
                self.missing |= {f"{d.place}: {d.name}" for d in group if d.needs_contract}
            if level == 3 or first.is_type:
                names = dict.fromkeys(f"`{d.title}`" for d in group)
                yield f"{'#' * level} {', '.join(names)}"
            yield code([d.text for d in group])
            yield prose(first.comment)
            yield from self.blocks(list(self.members(first)), level + 1)


def pages(root: Path) -> dict[str, str]:
    headers = {
        str(path.relative_to(root / folder)): read_header(path)
        for folder, pattern in (("common", "squall/*/**/*.hpp"), ("yakl/include", "**/*.h*"))
        for path in sorted((root / folder).glob(pattern))
    }
    writer = Writer(list(headers.values()))
    blocks = {part: [f"# {title}"] for part, title in PARTS.items()}
    for name, header in headers.items():
        if re.search("detail/|extensions/|squall_yakl/", name):
            continue
        parts = [f"{Path(name).parent}/detail/{part}" for part in DECLARED_IN.get(name, [])]
        if name == "YAKL.h":
            parts = [other for other in headers if other.startswith("squall_yakl/")]
        shown = [d for h in [header, *map(headers.__getitem__, parts)] for d in h.declarations]
        page = blocks[name.split("/")[1] if "/" in name else "yakl"]
        page += [f"## `{name}`", *writer.blocks([d for d in shown if not d.is_detail], 3)]
    if writer.missing:
        raise Undocumented("these have no comment:\n" + "\n".join(sorted(writer.missing)))
    return {part: "\n\n".join(filter(None, page)) + "\n" for part, page in blocks.items()}
