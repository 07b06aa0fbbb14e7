"""Pictures and tables from Squall's output files and reports."""

from squall_files import InputError

__all__ = ["InputError"]
