"""Verifies, compares, explains and joins the JSON reports of runs, and holds them to a contract."""

from ..files import InputError

WRONG, TOO_SLOW = 2, 5

__all__ = ["TOO_SLOW", "WRONG", "InputError"]
