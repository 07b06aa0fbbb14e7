"""Studies that run squall-weather several times: on finer grids, and on more ranks."""

from squall_files import InputError

__all__ = ["InputError"]
