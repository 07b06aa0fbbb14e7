"""Joins the JSON reports of many runs."""

from squall_files import InputError

__all__ = ["InputError"]
