"""Joins the JSON reports of many runs."""


class InputError(Exception):
    """Something that the user can correct. Its message names the cause."""
