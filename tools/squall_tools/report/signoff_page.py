"""Shows a sign-off on the console, and fills signoff.html."""

import hashlib
import time
from html import escape
from pathlib import Path

from ..files.hostlist import compress
from .contract import Contract
from .jobs import Job, RatedRun
from .page import filled
from .signoff import MET, MISSED, SUBJECTS, UNTESTED, Ruling, headline, verdict_of

MOST_REPORTS = 100
SENTENCES = {
    MET: "The contract is met",
    MISSED: "The contract is not met",
    UNTESTED: "Too few nodes have been tested",
}


def exceptions(ruling: Ruling) -> list[str]:
    lists = {"missed on": ruling.missed, "untested on": ruling.untested}
    return [f"{what} {compress(names)}" for what, names in lists.items() if names]


def text(contract: Contract, rulings: list[Ruling]) -> str:
    lines = []
    for ruling in rulings:
        which = "".join(f"; {each[:200]}{'...' * (len(each) > 200)}" for each in exceptions(ruling))
        lines.append(
            f"{ruling.result:<9}{ruling.clause.name}: promised {ruling.promised()};"
            f" measured {ruling.measured()}; met on {ruling.tally()}{which}"
        )
    return "\n".join([*lines, headline(contract, rulings), f"verdict: {verdict_of(rulings)}"])


def row(*cells: str, style: str = "") -> str:
    return f'<tr class="{style}">' + "".join(f"<td>{escape(cell)}" for cell in cells) + "\n"


def title_of(ruling: Ruling) -> str:
    clause = ruling.clause
    return clause.quantity.words + (f" ({clause.kind})" if clause.kind else "")


def render(
    path: Path, contract: Contract, rulings: list[Ruling], runs: list[Job | RatedRun]
) -> str:
    verdict = verdict_of(rulings)
    clauses = (
        row(title_of(r), r.promised(), r.measured(), r.tally(), r.result, style=r.result)
        for r in rulings
    )
    listed = [row(title_of(ruling), each) for ruling in rulings for each in exceptions(ruling)]
    reports = (
        row(
            run.date,
            run.file,
            run.verdict,
            run.headline if isinstance(run, Job) else SUBJECTS[run.app],
        )
        for run in runs[:MOST_REPORTS]
    )
    shown = f", of which these are the first {MOST_REPORTS}" * (len(runs) > MOST_REPORTS)
    return filled(
        "signoff.html",
        TITLE=escape(contract.title),
        VERDICT=verdict,
        SENTENCE=SENTENCES[verdict],
        HEADLINE=escape(headline(contract, rulings)),
        CLAUSES="".join(clauses),
        EXCEPTIONS="".join(listed) or row("There are none."),
        CONTRACT=escape(str(path)),
        HASH=hashlib.sha256(path.read_bytes()).hexdigest(),
        DATE=time.strftime("%Y-%m-%d", time.gmtime()),
        COUNT=f"{len(runs)}{shown}",
        REPORTS="".join(reports),
    )
