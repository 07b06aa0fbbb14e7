"""Grows a problem with its ranks, so that the work of each stays the same."""

import math

from . import InputError
from .command import Command, number_of

# Sizes are whole numbers, so a small problem cannot grow by just any factor.
LARGEST_ERROR = 0.1
READS_ITS_SIZE = ["restart", "branch", "initial"]


def refuse(key: str, reason: str) -> InputError:
    return InputError(f"--weak cannot grow a problem with --{key}, which {reason}")


def grow_grid(command: Command, ratio: float) -> float:
    """The time step shrinks with the cells, so simulated times shrink too, to keep the steps."""
    for key in READS_ITS_SIZE:
        if command.setting(key):
            raise refuse(key, "takes the grid from a file")
    if command.flag("digest"):
        raise refuse("digest", "is that of one grid")
    if (command.setting("benchmark") or "none").lower() != "none":
        raise refuse("benchmark", "needs its whole time; add --benchmark none")

    nx = command.number("nx", 400)
    nz = command.number("nz", nx // 2)
    if min(nx, nz) < 1:
        raise InputError("--weak needs a grid of at least one cell")
    new_nx = round(nx * math.sqrt(ratio))
    new_nz = round(nz * math.sqrt(ratio)) if command.setting("nz") else new_nx // 2
    if ratio == 1:
        return 1
    command.set("nx", str(new_nx))
    if command.setting("nz"):
        command.set("nz", str(new_nz))
    times = {"output-every": 0, "checkpoint-every": 0}
    if command.one_of("time", "steps") != "steps":
        times["time"] = 400 if command.app else 0
    for key, default in times.items():
        if command.number(key, default):
            command.set(key, f"{command.number(key, default) * nx / max(new_nx, 1):.9g}")
    return new_nx * new_nz / (nx * nz)


def grow_sum(command: Command, ratio: float) -> float:
    if command.one_of("input", "n") == "input":
        raise refuse("input", "takes the terms from a file")
    n = command.number("n", 1e8)
    if ratio != 1:
        command.set("n", str(round(n * ratio)))
    return round(n * ratio) / n if n else ratio


def grow_matrix(command: Command, ratio: float) -> float:
    if command.one_of("matrix", "generate") == "matrix":
        raise refuse("matrix", "is a file")
    default = "poisson27:64" if command.setting("solve") else "stencil7:64"
    kind, _, text = (command.setting("generate") or default).rpartition(":")
    size = number_of("generate", text)
    if kind.lower() == "rmat":
        new_size, growth = round(size + math.log2(ratio), 4), ratio
    else:
        new_size = round(size * ratio ** (1 / 3))
        growth = (new_size / size) ** 3 if size else ratio
    if ratio != 1:
        command.set("generate", f"{kind}:{new_size:.9g}")
    return growth


def grow(command: Command, ratio: float) -> None:
    """Multiplies the work by `ratio`. The suite and the acceptance test do that by themselves."""
    if command.app in ("suite", "accept"):
        return
    if command.deck_name and not command.deck_path:
        raise InputError(
            f"--weak needs the sizes in the deck {command.deck_name}, which is not here"
        )
    ways = {"weather": grow_grid, "squaresum": grow_sum, "spmv": grow_matrix}
    by_key = {"nx": grow_grid, "nz": grow_grid, "n": grow_sum, "generate": grow_matrix}
    way = ways.get(command.app) or by_key.get(command.one_of(*by_key) or "")
    if not way:
        raise InputError("--weak needs --nx N, --n N or --generate KIND:N in the command")
    error = way(command, ratio) / ratio - 1
    if abs(error) > LARGEST_ERROR:
        raise InputError(
            f"--weak cannot grow so small a problem {ratio:.3g} times: "
            f"the work of a rank would change by {error:+.0%}"
        )
