"""Writes job scripts from a site's file and its scheduler's template."""

import sys

from .. import BIN, SHARE
from ..files import InputError

__all__ = ["BIN", "SHARE", "InputError", "ignored", "warn"]


def warn(message: str) -> None:
    print(f"squall-job: warning: {message}", file=sys.stderr)


def ignored(what: str) -> None:
    print(f"squall-job: ignored: {what}", file=sys.stderr)
