"""Pictures and tables from Squall's output files and reports."""

from ..files import InputError

__all__ = ["InputError"]
