"""CSV files in which a spreadsheet takes text for text."""

import csv
import re
from collections.abc import Iterable
from typing import TextIO

# What a spreadsheet would run as a formula, or would turn into a number, a date or a truth value.
MISREAD = re.compile(
    r"[\t\r]|\s*[-=+@]|\s*((\d*[.,])?\d+(e[-+]?\d+)?%?|\d+([-/:]\d+)+|true|false)\s*$", re.I
)


def cell(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and MISREAD.match(value[:400]) else value


def write_rows(file: TextIO, rows: Iterable[Iterable[object]]) -> None:
    csv.writer(file).writerows(map(cell, row) for row in rows)
