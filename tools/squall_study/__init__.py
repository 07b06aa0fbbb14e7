"""Studies that run a mini-app several times: on finer grids, and on more ranks."""

from squall_files import InputError

__all__ = ["InputError"]
