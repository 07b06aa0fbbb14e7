"""Studies that run a mini-app several times: on finer grids, and on more ranks."""

from ..files import InputError

__all__ = ["InputError"]
