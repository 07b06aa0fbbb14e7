"""Matrices as people download them."""

import bz2
import gzip
import io
import lzma
import os
import subprocess
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse

needs_libarchive = pytest.mark.skipif(
    os.environ.get("SQUALL_LIBARCHIVE", "TRUE") != "TRUE", reason="this build lacks libarchive"
)
BANNER = b"%%MatrixMarket matrix coordinate "
MATRIX = BANNER + b"real general\n3 3 5\n1 1 4\n3 1 -1\n2 2 2.5\n1 3 0.5\n3 3 3\n"
SIDE = b"%%MatrixMarket matrix array real general\n3 1\n1\n2\n3\n"
READ = ["spmv", "--repeats", 1, "--matrix", "m"]


def tar(members, mode="w"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))
    return packed.getvalue()


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return packed.getvalue()


def metrics(squall, content, **options):
    Path("m").write_bytes(content)
    return squall.report(*READ, **options)["metrics"]


def refusal(squall, content):
    Path("m").write_bytes(content)
    return squall.refusal(*READ, ranks=2)


COLLECTION = {"s/s_b.mtx": SIDE, "s/._s.mtx": b"\0", "s/s.mtx": MATRIX, "s/s_coord.mtx": SIDE}
PACKED = {
    "tar": tar(COLLECTION),
    "tar.gz": tar(COLLECTION, "w:gz"),
    "tar.xz": tar({"README": b"words", "A.MTX": MATRIX}, "w:xz"),
    "zip": zipped({"m_b.mtx": SIDE, "s/s.mtx": MATRIX}),
    "bz2": bz2.compress(MATRIX),
    "xz": lzma.compress(MATRIX),
}


@needs_libarchive
@pytest.mark.parametrize("kind", PACKED)
def test_a_packed_matrix_reads_like_a_plain_one(squall, kind):
    assert metrics(squall, PACKED[kind], ranks=1 + len(kind) % 2)["y_sum_real"] == 10.1875


@needs_libarchive
def test_ranks_share_the_blocks_of_a_long_member(squall):
    rows = 400_000
    lines = (f"{n} {n} {n}\n" for n in range(1, rows + 1))
    text = BANNER + f"real general\n{rows} {rows} {rows}\n{''.join(lines)}".encode()
    expected = sum(n * (1 + (n - 1) % 7 / 8) for n in range(1, rows + 1))
    assert metrics(squall, zipped({"a.mtx": text}), ranks=3)["y_sum_real"] == expected


ENDLESS = b"\n" * (1 << 27)
BAD = {
    "which of 2 files": lambda: tar({"a/a.mtx": MATRIX, "b/b.mtx": SIDE}),
    "holds no file": lambda: zipped({"a/": b""}),
    "m (a.mtx), line 7": lambda: tar({"a.mtx": MATRIX.replace(b"3 3 3", b"3 3 x")}),
    "cut short": lambda: PACKED["tar.gz"][:-12],
    "damaged": lambda: gzip.compress(tar(COLLECTION), 0).replace(b"2 2 2.5", b"2 2 3.5"),
    "cannot be unpacked": lambda: PACKED["xz"][:-30],
    "not text": lambda: bytes(range(256)).replace(b"\n", b""),
    "text passes the limit": lambda: gzip.compress(ENDLESS, 1),
    "passes the limit": lambda: lzma.compress(MATRIX) + lzma.compress(ENDLESS[: 1 << 22]) * 10**4,
    "unpacks to more": lambda: zipped({"a.mtx": MATRIX, "b": ENDLESS}),
}


@needs_libarchive
@pytest.mark.parametrize("cause", BAD)
def test_a_bad_archive_is_refused_in_plain_words(squall, cause):
    message = refusal(squall, BAD[cause]())
    assert cause in message and message.isprintable()


def with_a_damaged_header():
    data = bytearray(tar({"m/notes.txt": b"words", "m/m.mtx": MATRIX, "m/m_b.mtx": SIDE}))
    data[data.index(b"m/m.mtx") + 140] ^= 1
    return bytes(data)


def with_a_changed_digit():
    """lz4 stores text that does not repeat as it is, and has a checksum only at its end."""
    text = MATRIX.replace(b"2.5", b"2.7182818")
    padded = tar({"m.mtx": text}) + bytes(1 << 20)
    packed = subprocess.run(["lz4", "-B4"], input=padded, capture_output=True, check=True).stdout
    assert packed.count(b"7182818") == 1
    return packed.replace(b"7182818", b"6182818")


@needs_libarchive
@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("damaged", [with_a_damaged_header, with_a_changed_digit])
def test_one_changed_bit_is_noticed(squall, damaged, ranks):
    Path("m").write_bytes(damaged())
    assert "cannot be unpacked" in squall.harmless_refusal(*READ, ranks=ranks)


SQUARE = np.array([[4, 1, 0], [1, 5, 2], [0, 2, 6]])
BY_SYMMETRY = {
    "general": np.triu(SQUARE),
    "symmetric": SQUARE,
    "skew-symmetric": np.triu(SQUARE, 1) - np.tril(SQUARE, -1),
    "hermitian": SQUARE + 1j * (np.triu(SQUARE, 1) - np.tril(SQUARE, -1)),
}


@pytest.mark.parametrize(
    "layout", [np.asarray, scipy.sparse.coo_matrix], ids=["array", "coordinate"]
)
@pytest.mark.parametrize(
    ("symmetry", "kind"),
    [(symmetry, kind) for symmetry in ("general", "symmetric") for kind in ("u8", "i4", "f4")]
    + [("skew-symmetric", "i8"), ("hermitian", "c16")],
)
def test_what_scipy_writes_is_read(squall, layout, symmetry, kind):
    a = BY_SYMMETRY[symmetry].astype(kind)
    scipy.io.mmwrite("m.mtx", layout(a), symmetry=symmetry)
    y = a @ (1 + np.arange(3) / 8)
    found = metrics(squall, Path("m.mtx").read_bytes())
    assert (found["y_sum_real"], found["y_norm2"]) == pytest.approx(
        (y.real.sum(), np.linalg.norm(y))
    )


@pytest.mark.parametrize(
    ("kind", "value"),
    [("complex hermitian", " 1 1"), ("pattern symmetric", ""), ("real skew-symmetric", " 1")],
)
def test_an_entry_may_be_in_either_triangle_but_not_in_both(squall, kind, value):
    def listing(*places):
        lines = "".join(f"{place}{value}\n" for place in places)
        return BANNER + f"{kind}\n3 3 {len(places)}\n{lines}".encode()

    assert metrics(squall, listing("2 1", "1 3", "1 3"), ranks=2)["nnz"] == 4
    assert "(3, 1) and its mirror image" in refusal(squall, listing("2 1", "1 3", "3 1"))


@pytest.mark.parametrize("unit", [1e-320, 1e-310, 1e-290, 1e-200, 1e300])
def test_the_norm_neither_underflows_nor_overflows(squall, unit):
    text = BANNER + f"real general\n2 1 2\n1 1 {3 * unit}\n2 1 {4 * unit}\n".encode()
    assert metrics(squall, text)["y_norm2"] == pytest.approx(5 * unit, rel=1e-15, abs=0)
