"""Compares, tabulates and joins the JSON reports of runs."""

from squall_files import InputError

__all__ = ["InputError"]
