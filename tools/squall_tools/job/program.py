"""Finds the Squall program in a job's command, and asks it to describe itself."""

import mmap
import os
import re
import shutil
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path

from ..files.command import MARK, Command, Description, parse_description
from . import BIN, InputError

LARGEST_DECK = 1 << 20
USUAL_FILES = ["output", "checkpoint", "report"]


@dataclass
class Program:
    command: Command
    description: Description
    trouble: str = ""  # why one of Squall's programs has not described itself


def is_squall_program(word: str) -> bool:
    """Any other program might take --describe for something else, or start its work here."""
    path = shutil.which(word)
    if not path or not os.access(path, os.R_OK) or not os.path.getsize(path):
        return False
    if os.path.basename(path).startswith("squall-"):
        return True
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(MARK.encode()) >= 0


def ask(words: list[str], ranks: int | None = None) -> Description | str:
    """The description, or why there is none. It raises the program's refusal of these settings."""
    try:
        done = subprocess.run(
            [*words, f"--describe={ranks}" if ranks else "--describe"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=os.environ | {"SQUALL_INDEPENDENT": "1"},
            timeout=600,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"{words[0]} cannot be run here: {error}"
    complaint = os.fsdecode(done.stderr).strip().split("\n")[0]
    if done.returncode == 1 and re.match(r"squall-[\w-]+: ", complaint):
        raise InputError(f"the job would be refused by {complaint}")
    silent = f"{words[0]} does not answer --describe here"
    return parse_description(os.fsdecode(done.stdout)) or complaint or silent


def guess(command: Command) -> Description:
    """For a program that cannot be asked: the usual files in its flags and its deck."""
    deck: dict[str, object] = {}
    for word in command.words[command.start + 1 :]:
        if word.endswith(".toml") and os.path.isfile(word):
            if os.path.getsize(word) > LARGEST_DECK:
                raise InputError(f"{word} is larger than the limit of 1 MiB")
            try:
                deck |= tomllib.loads(Path(word).read_text(encoding="utf-8-sig"))
            except (ValueError, RecursionError) as error:
                raise InputError(f"{word} is not valid TOML: {error}") from error
    deck = {key.lower(): value for key, value in deck.items()}
    files = {key: command.flag(key) or deck.get(key) for key in USUAL_FILES}
    return Description(
        writes={key: str(path) for key, path in files.items() if path},
        sources={key: "flag" if command.flag(key) else "deck" for key in files if files[key]},
    )


def find_program(words: list[str], added: list[str]) -> Program:
    """The script will add the words `added` to the command, which may be wrong without them."""
    # A job does not find Squall's programs by name unless they are on its PATH.
    words = [
        str(BIN / word) if word.startswith("squall-") and shutil.which(BIN / word) else word
        for word in words
    ]
    start = next((n for n, word in enumerate(words) if is_squall_program(word)), None)
    command = Command(words, start or 0)
    try:
        answer = "" if start is None else ask(words[start:])
    except InputError:
        if not added:
            raise
        answer = ask(words[start:] + added)
    if isinstance(answer, Description):
        return Program(command, answer)
    return Program(command, guess(command), answer)
