"""Writes job scripts from a site's file and its scheduler's template."""

import os
import sys
from pathlib import Path

from squall_files import InputError

__all__ = ["BIN", "SHARE", "InputError", "ignored", "warn"]

SHARE = Path(os.path.abspath(__file__)).parents[2]
BIN = SHARE.parent.parent / "bin"


def warn(message: str) -> None:
    print(f"squall-job: warning: {message}", file=sys.stderr)


def ignored(what: str) -> None:
    print(f"squall-job: ignored: {what}", file=sys.stderr)
