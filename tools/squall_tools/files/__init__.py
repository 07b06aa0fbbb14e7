"""The files that Squall's Python tools read and write."""

import contextlib
import itertools
import os
import re
import shutil
import sys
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
    if not start or start.startswith(b'{"squall_sign_off_format"'):
        return ""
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


def kind_of_file(path: Path) -> bytes:
    """What two pictures, pages, tables or node lists that one command writes have in common."""
    with path.open("rb") as file:
        head = file.read(1 << 16)
    if title := re.match(rb"(?s)<!DOCTYPE html>.*?<title>(.*?)<", head):
        return b"page " + title[1]
    if re.match(rb"(?s)<\?xml.*?<svg", head):
        return b"svg"
    if b"\0" in head or head.startswith((b"%PDF", b"%!PS")):
        return head[4:8] if head[4:8] == b"ftyp" else head[:4]
    if head.startswith(b"# HELP squall_"):
        return head.split()[2]
    if head.startswith(b"{"):
        return b" ".join(re.findall(rb'"\w+":', head)[:2])
    if re.fullmatch(rb"[][\w.,\n-]*", head):  # A table has CRLF.
        return b"node list"
    heading = re.match(rb"([A-Za-z_]+),.*\r\n", head)
    return b"table " + heading[1] if heading else head


def keep_earlier(path: Path, real: Path, why: str) -> None:
    endings = (f".earlier-{n}" if n > 1 else ".earlier" for n in itertools.count(1))
    kept = next(name for end in endings if not os.path.lexists(name := f"{real}{end}"))
    shutil.copy2(real, kept)
    print(f"warning: the earlier {path} is kept as {Path(kept).name}, since {why}", file=sys.stderr)


@contextlib.contextmanager
def replacing(path: Path, may_be_edited: bool = False) -> Iterator[Path]:
    """Yield a name to write to, with the same suffix. That file then replaces `path`. An earlier
    file is kept under another name if it is of another kind, or differs and `may_be_edited`."""
    real = Path(os.path.realpath(path))
    try:
        with tempfile.TemporaryDirectory(prefix=".squall-", dir=real.parent) as folder:
            partial = Path(folder, f"partial{path.suffix}")
            yield partial
            with partial.open("rb") as file:
                os.fsync(file.fileno())
            if real.exists() and real.stat().st_size > 0:
                if may_be_edited and real.read_bytes() != partial.read_bytes():
                    keep_earlier(path, real, "it may have been edited")
                elif kind_of_file(real) != kind_of_file(partial):
                    keep_earlier(path, real, "it is another kind of file")
            if real.exists():
                with contextlib.suppress(OSError):
                    os.chown(partial, -1, real.stat().st_gid)
                shutil.copymode(real, partial)
            os.replace(partial, real)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error


def write_text(path: Path, text: str, may_be_edited: bool = False) -> None:
    with replacing(path, may_be_edited) as partial:
        partial.write_text(text, encoding="utf-8", errors="replace")
