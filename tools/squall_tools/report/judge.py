"""Asks squall-judge, which holds the rules that squall-accept applies too."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterable
from typing import Any

from .. import BIN, PACKAGE
from . import InputError


def ask(words: list[str], questions: Iterable[Any]) -> list[Any]:
    places = os.pathsep.join([str(PACKAGE), str(BIN), *os.get_exec_path()])
    program = shutil.which("squall-judge", path=places)
    if not program:
        raise InputError("squall-judge was not found; put Squall's programs on your PATH")
    lines = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in questions)
    done = subprocess.run(
        [program, *words], input=lines.encode(errors="replace"), capture_output=True
    )
    if done.returncode != 0:
        said = done.stderr.decode(errors="replace").strip().removeprefix("squall-judge: ")
        raise InputError(said or f"{program} has ended with the status {done.returncode}")
    return [json.loads(line) for line in done.stdout.splitlines()]
