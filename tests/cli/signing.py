"""The fixture `sign`, which runs a sign-off and demands its verdict."""

import json
from pathlib import Path

import pytest
from fleets import CONTRACT, LISTED, save

EXIT_CODES = {"met": 0, "missed": 5, "untested": 1}


@pytest.fixture
def sign(squall):
    def document(verdict, reports, *flags, contract=CONTRACT):
        Path("c.toml").write_text(contract)
        outputs = ["--json", "signed.out", "--html", "signed.html"]
        words = ["sign-off", "c.toml", *save(reports), *(flags or LISTED), *outputs]
        said = squall.run("report", *words, code=EXIT_CODES[verdict]).stdout
        found = json.loads(Path("signed.out").read_text())
        assert found["verdict"] == verdict and said.endswith(f"verdict: {verdict}\n")
        return found

    return document
