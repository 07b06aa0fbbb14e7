"""Results in Prometheus's text format, for the folder that node_exporter reads."""

from collections.abc import Iterable, Mapping

from . import fleet, trend
from .rulings import MET, MISSED, UNTESTED
from .signoff_document import Document

Sample = tuple[Mapping[str, str], float]
ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n"})


def gauge(name: str, about: str, samples: Iterable[Sample]) -> str:
    lines = [f"# HELP squall_{name} {about}", f"# TYPE squall_{name} gauge"]
    for labels, value in samples:
        pairs = ",".join(f'{key}="{label.translate(ESCAPES)}"' for key, label in labels.items())
        lines.append(f"squall_{name}{f'{{{pairs}}}' if pairs else ''} {value + 0!r}")
    return "\n".join(lines) + "\n"


def one_of(labels: Mapping[str, str], key: str, own: str, states: Iterable[str]) -> list[Sample]:
    return [({**labels, key: state}, state == own) for state in states]


def of_fleet(nodes: list[fleet.Node]) -> str:
    states = (s for n in nodes for s in one_of({"node": n.name}, "state", n.state, fleet.STATES))
    speeds = (({"node": node.name}, node.speed) for node in nodes if node.speed is not None)
    return (
        gauge("node_state", "1 for the state that a node has.", states)
        + gauge("node_speed_ratio", "A node's least rate over the median of like nodes.", speeds)
        + gauge("node_slowing", "1 if it is.", (({"node": n.name}, bool(n.trend)) for n in nodes))
    )


def of_sign_off(document: Document) -> str:
    def results(key: str, entries: list[Document]) -> list[Sample]:
        return [s for e in entries for s in one_of({key: e["name"]}, "result", e["result"], every)]

    every = (MET, MISSED, UNTESTED)
    return (
        gauge("contract_met", "1 if the contract is met.", [({}, document["verdict"] == MET)])
        + gauge(
            "clause_result", "1 for the result of a clause.", results("clause", document["clauses"])
        )
        + gauge("node_result", "1 for the result of a node.", results("node", document["nodes"]))
    )


def of_trends(all_series: list[trend.Series]) -> str:
    labelled = [({"app": s.app, "series": s.title}, s) for s in all_series]
    courses = [({**labels, "figure": c.name}, c) for labels, s in labelled for c in s.courses]
    return (
        gauge("figure_rate", "A figure's latest rate.", ((n, c.rates()[-1]) for n, c in courses))
        + gauge(
            "figure_loss_ratio", "The share that it has lost.", ((n, c.loss()) for n, c in courses)
        )
        + gauge(
            "wrong_runs",
            "How many runs gave a wrong answer.",
            ((n, len(s.wrong)) for n, s in labelled),
        )
        + gauge(
            "last_run_timestamp_seconds",
            "When the latest run began.",
            ((labels, series.all[-1].date.timestamp()) for labels, series in labelled),
        )
    )
