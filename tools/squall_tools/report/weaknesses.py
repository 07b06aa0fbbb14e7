"""All that weakens the evidence of a sign-off, without deciding it."""

from collections import defaultdict
from collections.abc import Iterator

from ..files.hostlist import compress
from . import fleet, peers
from .evidence import GPUS_HAVE_LEFT
from .failures import job_of, load_of
from .ledger import Node
from .quantities import plain_number
from .records import Job, Run
from .signoff import SignOff

# The share of the memory below which a run has done less than its level does by itself.
USUAL_MEMORY = {"quick": 0.002, "full": 0.25}
MOST_FILES = 5


def of_settings(job: Job) -> Iterator[str]:
    for name in ("tolerance", "link_tolerance"):
        if name in job.facts:
            yield f"a run had --{name.replace('_', '-')} {job.number(name):g}"
    if job.shares_devices:
        yield "a run had --allow-shared, and so judged no speed"
    if job.crowded:
        yield "a run shared its cores with other work, and so missed small shortfalls"


def of_node(signed: SignOff, node: Node) -> Iterator[str]:
    evidence = signed.evidence
    trials = [trial for trial in node.trials if trial in evidence.sound]
    jobs = list(dict.fromkeys(map(job_of, trials)))
    if not jobs:
        return
    for job in jobs:
        yield from of_settings(job)
    if any("baseline" in trial.outcome.failed_checks for trial in trials):
        yield "a run has missed its baseline"
    level = "full" if any(job.facts.get("level") == "full" for job in jobs) else "quick"
    if level == "quick":
        yield "only the quick level was run, which tests 1% of the memory"
    shares = [share for t in trials if (share := evidence.judged[t].memory_share) is not None]
    if shares and max(shares) < USUAL_MEMORY[level]:
        yield f"only {plain_number(float(f'{100 * max(shares):.1g}'))}% of the memory was tested"
    soaked = [trial for trial in trials if job_of(trial).number("soak_seconds")]
    if not soaked:
        yield "there was no soak, so no rate is known to last"
    has_gpus = any(device.use.bus_id for device in node.devices)
    busiest = max(map(load_of, soaked or trials))
    if has_gpus and busiest < len({device.use.bus_id for device in node.devices}):
        yield "the GPUs were never loaded all at once"
    if not has_gpus and busiest < (cores := float(trials[-1].outcome.inventory.get("cores", 0))):
        yield f"only {busiest:g} of {cores:g} cores were used"
    if has_gpus and not all(device.use.uuid for device in node.devices):
        yield "a GPU has no UUID, so a replacement would go unseen"
    if has_gpus and not any("matrix_answers" in job.checks for job in jobs):
        yield "the matrix units were never tried"
    for subject in jobs[0].not_judged:
        if subject != "matrix units" and all(subject in job.not_judged for job in jobs):
            yield f"no run has judged {subject}"


def of_peers(nodes: list[Node]) -> Iterator[tuple[str, str]]:
    """What squall-report merge says, whether or not the contract has a clause for it."""
    compared = [fleet.Node(node.name, node.outcomes()) for node in nodes]
    peers.compare_speeds(compared, None)
    peers.compare_inventories(compared)
    for node in compared:
        for words in filter(None, [node.shortfall, node.trend, *node.differences]):
            yield words, node.name


def why_left_out(signed: SignOff, run: Run) -> str:
    """Why the run speaks for no node, or an empty string."""
    nodes = signed.ledger.nodes_in(run)
    if run.injected:
        return "it had an injected fault"
    if isinstance(run, Job):
        if not run.finished:
            return "it did not finish"
        return "" if nodes & signed.own else "it is of other nodes"
    if run.breach:
        return f"it is not a valid result: {run.breach}"
    if not nodes <= signed.own:
        return "it ran on nodes that are not the machine's"
    return GPUS_HAVE_LEFT if run in signed.evidence.outdated else ""


def of_run(signed: SignOff, run: Run) -> Iterator[str]:
    if why := why_left_out(signed, run):
        yield f"a report gives no evidence, since {why}"
    elif (source := run.software["source"]) != "release":
        yield {
            "changed": f"squall-{run.app} was built from changed source",
            "untagged": f"squall-{run.app} was built from a commit that is not a release",
        }.get(source, f"squall-{run.app} does not say whether it was built from a release")
    if doubt := signed.ledger.clocks.doubted.get(run):
        yield f"a clock cannot be right, and orders nothing: {doubt}"
    trials = signed.ledger.trials_in[run]
    if run in signed.scores and any(t.device not in t.node.devices for t in trials):
        yield f"a figure of squall-{run.app} is of GPUs that have since been replaced"


def of_campaign(signed: SignOff) -> Iterator[tuple[str, str]]:
    ledger = signed.ledger
    used = [run for run in ledger.runs if not why_left_out(signed, run)]
    versions = sorted({"{version} (commit {commit})".format(**run.software) for run in used})
    if len(versions) > 1:
        yield "the reports are of several versions of Squall", ", ".join(versions)
    if others := [node.name for node in ledger.nodes if node not in signed.own and node.outcomes()]:
        yield "nodes are left out, as not among --nodes", compress(others)
    counted = sum(signed.contract.kinds.values())
    if not signed.is_listed and counted:
        more = f", and the contract counts only {counted}" * (len(signed.nodes) > counted)
        yield f"without --nodes, any node in a report is taken to be the machine's{more}", ""


def weaknesses(signed: SignOff) -> list[dict[str, str]]:
    """Each says what it is, and where: on which nodes, or in which reports."""
    nodes: dict[str, list[str]] = defaultdict(list)
    files: dict[str, list[str]] = defaultdict(list)
    for node in signed.nodes:
        for words in dict.fromkeys(of_node(signed, node)):
            nodes[words].append(node.name)
    for words, name in of_peers(signed.nodes):
        nodes[words].append(name)
    for run in signed.ledger.runs:
        for words in of_run(signed, run):
            files[words].append(run.file)
    found = list(of_campaign(signed))
    for words, names in files.items():
        more = len(names) - MOST_FILES
        found.append((words, ", ".join(names[:MOST_FILES]) + f" and {more} more" * (more > 0)))
    found += [(words, compress(names)) for words, names in nodes.items()]
    return [{"what": what, "where": where} for what, where in found]
