"""The files that Squall's Python tools read and write."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path


class InputError(Exception):
    """Something that the user can put right. The message names the cause."""


def kind_of_result(path: Path) -> str:
    """What a file is if only a run can have written it, and otherwise an empty string."""
    with path.open("rb") as file:
        start = file.read(256)
    if start.startswith((b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF")):
        return "a NetCDF file"
    is_json = start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    return "a report" if is_json or path.suffix.lower() == ".json" else ""


def check_outputs(outputs: list[Path], inputs: list[Path]) -> None:
    """Refuse, before any work, an output that cannot be written or would destroy a result."""
    for number, path in enumerate(outputs):
        real = Path(os.path.realpath(path))
        if any(real == Path(os.path.realpath(other)) for other in outputs[:number]):
            raise InputError(f"{path} is also another output")
        if not real.parent.is_dir() or (os.path.lexists(real) and not real.is_file()):
            raise InputError(f"cannot write {path}: it is not a file in a folder that exists")
        if not all(os.access(place, os.W_OK) for place in (real.parent, real) if place.exists()):
            raise InputError(f"cannot write {path}: Permission denied")
        if not real.exists():
            continue
        if any(other.exists() and real.samefile(other) for other in inputs):
            raise InputError(f"{path} would be overwritten, but it is also an input")
        # A pattern such as *.json straight after the flag makes the first report its value.
        kind = kind_of_result(real)
        if kind:
            raise InputError(f"{path} would be overwritten, but it is {kind}")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a name to write to, with the same suffix. That file then replaces `path`."""
    real = Path(os.path.realpath(path))
    try:
        with tempfile.TemporaryDirectory(prefix=".squall-", dir=real.parent) as folder:
            partial = Path(folder, f"partial{path.suffix}")
            yield partial
            with partial.open("rb") as file:
                os.fsync(file.fileno())
            if real.exists():
                with contextlib.suppress(OSError):
                    os.chown(partial, -1, real.stat().st_gid)
                shutil.copymode(real, partial)
            os.replace(partial, real)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
