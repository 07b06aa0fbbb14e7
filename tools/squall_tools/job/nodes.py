"""Which nodes the jobs get, from --nodelist or --sweep, and --exclude."""

import os
import re
from dataclasses import dataclass

from ..files import hostlist
from . import InputError, ignored


@dataclass
class Nodes:
    listed: list[str]  # less those that are excluded
    excluded: list[str]
    unlisted: list[str]  # the names and ranges in --exclude that match none of the listed nodes
    from_file: bool = False

    def require_exclusions_used(self) -> None:
        """For jobs whose nodes are all named. A file may well list the suspects of other racks."""
        if self.unlisted and not self.from_file:
            raise InputError(
                f"--exclude {self.unlisted[0][:60]} is neither a file nor one of the listed nodes"
            )
        if self.unlisted:
            shown = hostlist.compress(self.unlisted)[:200]
            ignored(f"{shown} in --exclude, since no job would run there")


def without_zeros(name: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", name)


def choose_nodes(listed: str | None, exclude: str | None) -> Nodes:
    """Names are the same in any letter case, and with or without their domain."""
    hosts = hostlist.read(listed) if listed else []
    excluded = hostlist.read(exclude or "", may_be_empty=True)
    short = hostlist.short_names({*hosts, *excluded})
    by_key: dict[str, str] = {}
    for host in hosts:
        by_key.setdefault(short[host].lower(), host)
    unpadded = {without_zeros(key.split(".")[0]): host for key, host in by_key.items()}

    def is_listed(name: str) -> bool:
        key = short[name].lower()
        alike = key not in by_key and "." not in key and unpadded.get(without_zeros(key))
        if alike:
            raise InputError(f"--exclude names {name}, but the list has {alike}; write them alike")
        return key in by_key

    from_file = os.path.isfile(exclude or "")
    terms = excluded if from_file else hostlist.terms_of(exclude or "")
    unlisted = [term for term in terms if not sum(map(is_listed, hostlist.expand(term)))]
    off = {short[name].lower() for name in excluded}
    kept = [host for key, host in by_key.items() if key not in off]
    if hosts and not kept:
        raise InputError("--exclude leaves none of the listed nodes")
    return Nodes(kept, excluded, unlisted if hosts else [], from_file)
