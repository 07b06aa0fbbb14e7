"""Pictures and tables from Squall's output files and reports."""


class InputError(Exception):
    """Something that the user can put right. The message names the cause."""
