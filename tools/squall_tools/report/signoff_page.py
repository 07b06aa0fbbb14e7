"""Shows a sign-off on the console, and fills signoff.html."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from html import escape

from ..files.hostlist import compress
from .page import filled
from .quantities import plain_number
from .rulings import MET, MISSED, UNTESTED
from .signoff_document import Document

MOST_LINES = 20
SENTENCES = {
    MET: "The contract is met",
    MISSED: "The contract is not met",
    UNTESTED: "The evidence is not enough to sign",
}


def short(words: str) -> str:
    return words[:200] + "..." * (len(words) > 200)


def by_nodes(rows: Iterable[tuple[str, tuple[str, ...]]]) -> list[tuple[str, ...]]:
    """Joins the nodes whose rows say the same."""
    names = defaultdict(list)
    for name, cells in rows:
        names[cells].append(name)
    return [(compress(alike), *cells) for cells, alike in names.items()]


def exceptions(document: Document) -> list[tuple[str, ...]]:
    nodes = (node for node in document["nodes"] if node["result"] != MET)
    rows = by_nodes((n["name"], (n["result"], "; ".join(n["reasons"][:3]))) for n in nodes)
    absent = document["absent_nodes"]
    return rows + [(f"{absent} more", UNTESTED, "no report or list names them")] * bool(absent)


def clearances(document: Document) -> list[tuple[str, ...]]:
    def cells(each: Document) -> tuple[str, str]:
        repeat = f" ({each['repeated_in']})" if each["repeated_in"] else ", which is fully tried"
        return f"{each['failure']} ({each['failed_in']})", each["how"] + repeat

    return by_nodes((each["node"], cells(each)) for each in document["cleared"])


def text(document: Document) -> str:
    lines = []
    for each in document["clauses"]:
        lists = {"missed on": each["missed_on"], "untested on": each["untested_on"]}
        which = "".join(f"; {what} {short(names)}" for what, names in lists.items() if names)
        lines.append(
            f"{each['result']:<9}{each['name']}: promised {each['promised']};"
            f" measured {each['measured']}; met on {each['met_on']}{which}"
        )
    parts: dict[str, Sequence[tuple[str, ...]]] = {
        "not accepted": [(nodes, why) for nodes, _, why in exceptions(document)],
        "cleared": clearances(document),
        "what weakens the evidence": [tuple(each.values()) for each in document["weaknesses"]],
        "what stands in the way": [(each["what"],) for each in document["obstacles"]],
    }
    for title, rows in parts.items():
        lines += [f"{title}:"] * bool(rows)
        lines += ["  " + ": ".join(map(short, filter(None, row))) for row in rows[:MOST_LINES]]
        lines += [f"  and {len(rows) - MOST_LINES} more"] * (len(rows) > MOST_LINES)
    return "\n".join([*lines, document["headline"], f"verdict: {document['verdict']}"])


def row(*cells: object, style: str = "") -> str:
    start = f'<tr class="{style}">' if style else "<tr>"
    return start + "".join(f"<td>{escape(str(cell))}" for cell in cells) + "\n"


def section(name: str, title: str, columns: list[str], rows: list[str]) -> str:
    if not rows:
        return f'<p id="{name}"><strong>{title}:</strong> none.</p>\n'
    heading = "".join(f"<th>{column}" for column in columns)
    table = f'<table id="{name}"><thead><tr>{heading}</thead><tbody>\n'
    return f"<h2>{title}</h2>\n{table}{''.join(rows)}</tbody></table>\n"


def device_rows(node: Document) -> list[str]:
    """One for the devices of a node that were tried alike, with a line for each."""
    alike = defaultdict(list)
    for each in node["devices"]:
        soak = f", {plain_number(each['soak_seconds'] / 60)} min" * bool(each["soak_seconds"])
        tried = each["level"] + soak or "never"
        reports = ", ".join(map(str, each["reports"]))
        alike[each["model"], tried, reports].append(f"{each['bus_id']} {each['uuid']}".strip())
    name = "\n".join([node["name"], *node["other_names"]])
    rows = [
        row(name, model, "\n".join(ids), tried, reports, node["result"], style=node["result"])
        for (model, tried, reports), ids in alike.items()
    ]
    return rows or [row(name, "unknown", "", "never", "", node["result"], style=node["result"])]


def software_row(each: Document) -> str:
    squall = f"squall-{each['app']} {each['version']}, commit {each['commit']} ({each['source']})"
    parts = [each["compiler"], f"Kokkos {each['kokkos']} ({each['backend']})", each["mpi"]]
    parts += [f"PnetCDF {each['pnetcdf']}"] + [f"GPU driver {each['gpu_driver']}"] * bool(
        each["gpu_driver"]
    )
    return row(squall, "; ".join(parts), each["reports"])


def report_row(each: Document) -> str:
    judged = f"no evidence: {each['left_out']}" if each["left_out"] else each["judged"]
    return row(
        each["number"], f"{each['file']}\n{each['sha256']}", each["date"], each["verdict"], judged
    )


def render(document: Document) -> str:
    verdict, nodes = document["verdict"], document["nodes"]
    good = [node for node in nodes if node["result"] == MET]
    gpus = sum(bool(device["bus_id"]) for node in good for device in node["devices"])
    count = f"{len(good)} node{'s' * (len(good) != 1)}" + f" with {gpus} GPUs" * bool(gpus)
    columns = ("what", "promised", "measured", "met_on", "result")
    tables = [
        (
            "exceptions",
            "Nodes that are not accepted",
            ["nodes", "result", "why"],
            exceptions(document),
        ),
        (
            "cleared",
            "Failures that were cleared",
            ["nodes", "failure", "cleared because"],
            clearances(document),
        ),
        (
            "weaknesses",
            "What weakens the evidence",
            ["what", "where"],
            [tuple(each.values()) for each in document["weaknesses"]],
        ),
    ]
    obstacles = "".join(f"<li>{escape(short(each['what']))}" for each in document["obstacles"])
    return filled(
        "signoff.html",
        TITLE=escape(document["title"]),
        VERDICT=verdict,
        SENTENCE=SENTENCES[verdict],
        HEADLINE=escape(document["headline"]),
        OBSTACLES=obstacles and f'<ul id="obstacles">{obstacles}</ul>',
        CAUTION='<p>Before you sign, read <a href="#weaknesses">what weakens the evidence</a>.</p>'
        * bool(document["weaknesses"]),
        WHICH=("Accepted: " if verdict == MET else "These meet every clause: ") + count,
        ACCEPTED=escape(compress([node["name"] for node in good])) or "There are none.",
        CLAUSES="".join(row(*map(c.get, columns), style=c["result"]) for c in document["clauses"]),
        FINDINGS="".join(section(a, b, c, [row(*r) for r in rows]) for a, b, c, rows in tables),
        SOFTWARE="".join(map(software_row, document["software"])),
        CONTRACT=escape(document["contract"]["file"]),
        HASH=document["contract"]["sha256"],
        HASHES=document["reports_sha256"],
        DATE=document["date"],
        DEVICES="".join(line for node in nodes for line in device_rows(node)),
        COUNT=str(len(document["reports"])),
        REPORTS="".join(map(report_row, document["reports"])),
    )
