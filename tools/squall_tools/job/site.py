"""Reads a site file, which is a bash script. docs/jobs.md says what its variables mean."""

import difflib
import os
import re
import subprocess
from pathlib import Path

from . import SHARE, InputError, ignored
from .flags import POSITIVE, WHOLE, check
from .queues import parse_limits

SITES = SHARE / "job_scripts/sites"
LARGEST_FILE = 1 << 16
COUNTS = {"ranks_per_node": POSITIVE, "cores_per_rank": POSITIVE, "gpus_per_node": WHOLE}
FILLED = ["directives", "environment", "launcher", "gpu_choice"]
COUNT_NAMES = {"cores_per_rank": "CORES|NODE_CORES", "gpus_per_node": "GPUS|GPU_COUNT"}
DEFAULTS = {
    "scheduler": "",
    "generic": "no",
    "tested": "no",
    "ranks_per_node": "1",
    "cores_per_rank": "1",
    "gpus_per_node": "0",
    "queue": "",
    "queue_flag": "--partition",
    "queue_limits": "",
    "most_jobs": "",
    "directives": "",
    "environment": "",
    "launcher": "",
    "gpu_choice": "",
    "preset": "release",
    "build": "",
}
# It is one line, so that bash's messages give the lines of the site file.
EVALUATE = (
    'set -euo pipefail; eval "$1"; _text=$2 _names=("${@:3}"); set --; eval "$_text" >&2; '
    'for _name in "${_names[@]}"; do '
    '[ -z "${!_name+set}" ] || printf "%s\\0%s\\0" "$_name" "${!_name}"; done'
)


def site_names() -> list[str]:
    return sorted(path.stem for path in SITES.glob("*.conf"))


def find_site(name: str) -> str:
    is_file = "/" in name or name.endswith(".conf")
    file = name if is_file else str(SITES / f"{name.lower()}.conf")
    if not os.path.isfile(file):
        raise InputError(f'there is no site "{name}"; there are: {" ".join(site_names())}')
    return file


def read_text(file: str) -> str:
    if os.path.getsize(file) > LARGEST_FILE:
        raise InputError(f"{file} is larger than the limit of 64 KiB")
    text = Path(file).read_text(encoding="utf-8-sig", errors="surrogateescape")
    if "\0" in text:
        raise InputError(f"{file} is not text in UTF-8; save it as that")
    # The same bytes, in the form in which Python holds the words of a command line.
    return os.fsdecode(text.encode("utf-8", "surrogateescape"))


def evaluate(file: str, text: str, given: dict[str, str], names: list[str]) -> dict[str, str]:
    """Those of the named variables that are set once the file has run."""
    before = " ".join(f"{name}='{value}'" for name, value in given.items())
    # A false test on the file's last line is no error.
    words = ["bash", "-c", EVALUATE, file, before, text + "\n\ntrue", *names]
    pipe = subprocess.PIPE
    done = subprocess.run(words, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe)
    if done.returncode != 0 or not done.stdout:
        complaint = done.stderr.decode(errors="replace").strip().split("\n")[0]
        raise InputError(f"{file} is not valid shell: {complaint or 'it stops before its end'}")
    fields = os.fsdecode(done.stdout).split("\0")
    return dict(zip(fields[::2], fields[1::2], strict=False))


def settings_of(file: str, nodes: int, seconds: int) -> dict[str, str]:
    """A file may have variables of its own, but each must be used."""
    text = read_text(file)
    code = re.sub(r"(?m)^\s*#.*", "", text)
    assigned = set(re.findall(r"(?<![^\s;&|(])([A-Za-z_][A-Za-z0-9_]*)\+?=", code))
    used = set(re.findall(r"\$\{?[#!]?(\w+)", code))
    used.update(re.findall(r"\w+", " ".join(re.findall(r"\(\((.*?)\)\)", code))))
    unused = sorted(assigned - used - set(DEFAULTS) - {"nodes", "seconds"})
    given = dict(DEFAULTS, nodes=str(nodes), seconds=str(seconds))
    values = evaluate(file, text, given, [*DEFAULTS, *unused])

    settings = {name: values.get(name, "") for name in DEFAULTS}
    unset = [name for name in DEFAULTS if name not in assigned and settings[name] == DEFAULTS[name]]
    strays = [name for name in unused if values.get(name) != os.environ.get(name)]
    for name in sorted(strays, key=lambda stray: stray.lower() not in unset):
        if name.lower() in unset:
            settings[name.lower()] = values[name]
            unset.remove(name.lower())
            continue
        meant = difflib.get_close_matches(name.lower(), unset, n=1, cutoff=0.8)
        if "launcher" in unset and re.search(r"srun|mpiexec|mpirun|aprun", values[name]):
            meant = ["launcher"]
        if meant:
            raise InputError(f"{file} sets {name}, which means nothing; did you mean {meant[0]}?")
        if re.search(r"(?m)(^|[;&|]\s*|\bthen\s+)\s*(source|\.)\s", code):
            ignored(f"{name} in {file}, unless a file that it sources uses that")
            continue
        raise InputError(
            f"{file} sets {name}, but never uses it; a variable for the job belongs in environment"
        )
    return settings


class Site:
    """A site's settings for a job of one size. `changes` are counts that flags have given."""

    def __init__(self, file: str, nodes: int, seconds: int, changes: dict[str, str]) -> None:
        settings = settings_of(file, nodes, seconds)
        self.name = re.sub(r"[^A-Za-z0-9_.-]", "_", re.sub(r"\.conf$", "", os.path.basename(file)))
        self.scheduler = settings["scheduler"].lower()
        if self.scheduler not in ("slurm", "pbs"):
            raise InputError(f"{file} must set scheduler to slurm or pbs")
        check(f"{file}: generic", settings["generic"], "(?i)yes|no", "yes or no")
        self.is_generic = settings["generic"].lower() == "yes"
        settings["gpus_per_node"] = settings["gpus_per_node"] or "0"
        for key, rule in COUNTS.items():
            check(f"{file}: {key}", settings[key], *rule)
            if key in changes and not self.is_generic:
                raise InputError(
                    f"--{key.replace('_', '-')} is fixed by the binding at {self.name}; "
                    "copy its site file to change it"
                )
        if changes.get("gpus_per_node", "0") != "0" and settings["ranks_per_node"] == "1":
            settings["ranks_per_node"] = changes["gpus_per_node"]  # A rank uses one GPU.
        settings.update(changes)
        self.ranks_per_node, self.cores_per_rank, self.gpus_per_node = (
            int(settings[key]) for key in COUNTS
        )
        self.limits = parse_limits(settings["queue_limits"], file)
        check(f"{file}: most_jobs", settings["most_jobs"] or "1", *POSITIVE)
        self.most_jobs = int(settings["most_jobs"]) if settings["most_jobs"] else None
        self.text = settings
        texts = " ".join(settings[key] for key in FILLED)
        for key, names in COUNT_NAMES.items():
            if changes.get(key, "0") != "0" and not re.search(f"@({names})@", texts):
                raise InputError(f"{file} has no use for --{key.replace('_', '-')}")

    @property
    def submit(self) -> str:
        return "sbatch" if self.scheduler == "slurm" else "qsub"

    def build_commands(self) -> str:
        preset = self.text["preset"]
        environment = self.text["environment"].replace("@CORES@", str(self.cores_per_rank))
        environment = environment.replace("@RANKS_PER_NODE@", str(self.ranks_per_node))
        cmake = f"cmake --preset {preset} && cmake --build --preset {preset} -j 8"
        return f"{environment}\n{self.text['build']}\n{cmake}\n"
