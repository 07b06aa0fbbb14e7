"""The command line of squall-job."""

import argparse
import re
from typing import NoReturn

from . import InputError

COUNT = r"[1-9][0-9]{0,5}"
WORD = (r"[A-Za-z0-9_][A-Za-z0-9_.@:+-]*", "one word")
WORDS = (f"{WORD[0]}(,{WORD[0]})*", "one word, or several with commas between them")
POSITIVE = (COUNT, "a positive whole number")
COUNTS = (f"{COUNT}(,{COUNT})*", "node counts, as in 1,2,4")
WHOLE = (f"0|{COUNT}", "a whole number")
ANY = (r"(?s).+", "given")
TIME = (
    r"[0-9]{1,5}(:[0-5][0-9]){0,2}|[0-9]{1,3}-[0-9]{1,2}(:[0-5][0-9]){0,2}",
    "minutes, MM:SS, HH:MM:SS, D-HH, D-HH:MM or D-HH:MM:SS",
)
DEPENDENCY = (r"[A-Za-z0-9_][][A-Za-z0-9_.@:,?+-]*", "like afterok:1234")

# Each flag's name, the name and the rule of its value, and its help.
FLAGS = [
    ("site", "NAME|FILE", ANY, "see --list-sites; or a site file of your own"),
    ("nodes", "N", POSITIVE, "of each job (1, or all of --nodelist)"),
    ("account", "A", WORD, "needed at every named site"),
    ("time", "T", TIME, f"{TIME[1]} (30, or enough for a timed run)"),
    ("queue", "NAME", WORDS, "the partition, queue or QOS (one whose limits the job fits)"),
    ("name", "NAME", WORD, "of the job (squall)"),
    ("ranks-per-node", "N", POSITIVE, "for the generic sites (one for each GPU, or 1)"),
    ("cores-per-rank", "N", POSITIVE, "for the generic sites (1)"),
    ("gpus-per-node", "N", WHOLE, "for the generic sites (0)"),
    ("nodelist", "LIST|FILE", ANY, "run on these nodes, as in nid[001-004]"),
    ("exclude", "LIST|FILE", (r"(?s).*", "given"), "keep off these nodes"),
    ("reservation", "NAME", WORD, "run in this reservation"),
    ("dependency", "SPEC", DEPENDENCY, "wait for other jobs, as in afterok:1234"),
    ("strong", "N,N,...", COUNTS, "write NAME-strong-N.sh for each count, each with its own files"),
    ("weak", "N,N,...", COUNTS, "the same, with the problem grown to hold the work of a rank"),
    ("sweep", "LIST|FILE", ANY, "write NAME-sweep-K.sh, jobs of --nodes that cover these nodes"),
    ("continue", "FILE", ANY, "checkpoint to FILE in time, and submit again until the run ends"),
    ("margin", "S", POSITIVE, "before the limit, for --continue (a tenth of it, from 30 to 600)"),
]
SWITCHES = [
    ("submit", "submit the scripts"),
    ("build", "print the commands that build Squall at the site"),
    ("list-sites", "print the names of the sites"),
]


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(re.sub(r"argument (\S+): expected one.*", r"\1 needs a value", message))


def check(what: str, value: str, pattern: str, rule: str) -> None:
    if not re.fullmatch(pattern, value):
        shown = value.replace("\n", "\\n")
        raise InputError(f'{what} "{shown}" must be {rule}')


def seconds_of(time: str) -> int:
    """Any of Slurm's six ways to write a time."""
    days, _, clock = time.rpartition("-")
    parts = [int(part) for part in clock.split(":")]
    units = [3600, 60, 1] if days or len(parts) == 3 else [60, 1]
    return 86400 * int(days or 0) + sum(
        part * unit for part, unit in zip(parts, units, strict=False)
    )


def require_all_used(args: argparse.Namespace) -> None:
    names = [name for name, *_ in FLAGS + SWITCHES if getattr(args, name.replace("-", "_"))]
    given = [f"--{name}" for name in names] + (["a command"] if args.command else [])
    counts = ["--nodes", "--time", "--ranks-per-node", "--cores-per-rank", "--gpus-per-node"]
    for mode, used in {"--list-sites": [], "--build": ["--site", *counts]}.items():
        unused = [name for name in given if name not in (mode, *used)]
        if mode in given and unused:
            raise InputError(f"{mode} has no use for {unused[0]}")
    if args.nodes and (args.strong or args.weak):
        raise InputError("--nodes has no use in a series, whose counts say how many nodes it takes")


def parse(words: list[str]) -> argparse.Namespace:
    """The flags, as text that has passed their rules, and the `command` after them."""
    parser = Parser(
        prog="squall-job",
        usage="squall-job --site NAME --nodes N --account A [flags] -- COMMAND...",
        description="Prints a job script that runs COMMAND with the site's ranks, cores and GPUs.",
        allow_abbrev=False,
    )
    for name, value, _, about in FLAGS:
        parser.add_argument(f"--{name}", metavar=value, help=about)
    for name, about in SWITCHES:
        parser.add_argument(f"--{name}", action="store_true", help=about)
    end = words.index("--") if "--" in words else len(words)
    args, unknown = parser.parse_known_args(words[:end])
    if unknown:
        raise InputError(f'unknown flag "{unknown[0]}"; the command goes after --. See --help')
    for name, _, rule, _ in FLAGS:
        given = getattr(args, name.replace("-", "_"))
        if given is not None:
            check(f"--{name}", given, *rule)

    args.command = words[end + 1 :]
    require_all_used(args)
    args.is_named = bool(args.name)
    args.name = args.name or "squall"
    args.checkpoint = getattr(args, "continue")
    if sum(map(bool, [args.strong, args.weak, args.sweep, args.checkpoint])) > 1:
        raise InputError("--strong, --weak, --sweep and --continue exclude each other")
    if args.sweep and args.nodelist:
        raise InputError("--sweep and --nodelist exclude each other")
    if args.margin and not args.checkpoint:
        raise InputError("--margin needs --continue")
    return args
