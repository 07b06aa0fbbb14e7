"""Writes job scripts from a site's file and its scheduler's template. It needs only Python 3.6."""

import os
import sys
from pathlib import Path

from squall_files import InputError

__all__ = ["BIN", "SHARE", "InputError", "warn"]

SHARE = Path(os.path.abspath(__file__)).parents[2]
BIN = SHARE.parent.parent / "bin"


def warn(message: str) -> None:
    print(f"squall-job: warning: {message}", file=sys.stderr)
