"""Soundings as people save them."""

import random

import pytest
from conftest import FULL_SIZE, notes
from inputs import SOUNDING, write_text

RUN = ["weather", "--nx", 24, "--nz", 12, "--steps", 20, "--sounding"]
DIGEST = ["--digest", "d090fd94cbf4f308"]
ALIKE = {
    "a repeated line": SOUNDING.replace("2000 305 0 3 2\n", "2000 305 0 3 2\n" * 2),
    "CR": SOUNDING.replace("\n", "\r"),
    "no moisture or v": SOUNDING.replace(" 0 3 2", " nan 3 NaN"),
    "untidy": "\ufeff! Norman\r\n\r\n"
    + SOUNDING.replace("1000 300 0", " +1.0D3,\t300. 14 ! wet").replace("\n", "\r\n").strip(),
}


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("form", ALIKE)
def test_it_reads_like_a_clean_one(squall, form, ranks):
    squall.run(*RUN, write_text("s", ALIKE[form]), *DIGEST, ranks=ranks)


@pytest.mark.parametrize("seed", range(100 if FULL_SIZE else 6))
def test_separators_comments_and_line_ends_change_nothing(squall, seed):
    draw = random.Random(seed)
    gap, end = draw.choice([" ", "\t", ",", ", ", ";", "   "]), draw.choice(["\n", "\r\n", "\r"])
    lines = []
    for line in SOUNDING.splitlines():
        numbers = [draw.choice(["{:.0f}", "{:.2f}", "{:e}"]).format(float(n)) for n in line.split()]
        lines += draw.choices(["", "# a heading", "  "], k=draw.randrange(3))
        lines.append(draw.choice(["", "  "]) + gap.join(numbers) + draw.choice(["", " ! 7"]))
    squall.run(*RUN, write_text("s", end.join(lines)), *DIGEST)


REFUSED = {
    "no first line": ("1000 300 0\n0 300 0 -5 1", "250 300 14 -5 1", "s:1: it has 5 numbers"),
    "decimal commas": ("2000 305 0 3 2", "2000\t305,5\t14,2\t3,5\t1", "s:3: it seems to have dec"),
    "a missing value": ("305", "9999", "s:3: theta is 9999"),
    "a missing wind": (" 3 2", " -9999 2", "s:3: u is -9999"),
    "pascals": ("1000 ", "95000 ", "s:1: the pressure at the ground is 95000"),
    "celsius": ("305", "23", "s:3: theta is 23"),
    "two winds at one height": ("2000 ", "0 ", "s:3: the height 0 is not above"),
    "too few columns": (" 3 2", "", "s:3: it has only 3 numbers"),
    "too many columns": (" 3 2", " 3 2 7", "s:3: it has 6 numbers"),
    "a spreadsheet's error": ("2000 ", "#REF! ", "s:3: it has the spreadsheet error #REF!"),
    "too low": ("10000", "9000", "the sounding ends at 9000 m"),
}


@pytest.mark.parametrize(("number", "fault"), list(enumerate(REFUSED)))
def test_a_bad_one_is_refused_with_its_line(squall, number, fault):
    old, new, cause = REFUSED[fault]
    write_text("s", SOUNDING.replace(old, new, 1))
    for ranks in [1, 2] if number < 3 else [1]:
        assert cause in squall.harmless_refusal(*RUN, "s", ranks=ranks)


def test_what_is_assumed_or_ignored_is_said(squall):
    from_the_ground = squall.report(*RUN, write_text("s", SOUNDING))
    assert "the moisture and v of s" in notes(from_the_ground, "ignored")
    assert "below the first level" not in notes(from_the_ground, "assumed")
    printed = squall.run(*RUN, write_text("s", SOUNDING.replace("\n0 ", "\n250 "))).stdout
    assert "below the first level of s, at 250 m, the wind is a constant -5 m/s" in printed
