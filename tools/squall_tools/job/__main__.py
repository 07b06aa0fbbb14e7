"""Prints, writes or submits the scripts."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from ..files import replacing
from . import InputError, flags, sbatch
from .plan import plan, site_for
from .script import script
from .site import site_names


def show(text: str) -> None:
    """The words of a command line need not be valid in any encoding."""
    sys.stdout.buffer.write(os.fsencode(text))
    sys.stdout.buffer.flush()


def hand_over_series(scripts: dict[str, str], submit: str, env: dict[str, str] | None) -> None:
    for file, text in scripts.items():
        with replacing(Path(file), may_be_edited=True) as partial:
            partial.write_bytes(os.fsencode(text))
    for number, file in enumerate(scripts):
        if not submit:
            show(file + "\n")
        elif subprocess.call([submit, file], env=env) != 0:
            raise InputError(
                f"{submit} has refused {file}. Of the {len(scripts)} scripts, "
                f"the {number} before it are submitted, and the others are only written"
            )


def run(args: argparse.Namespace) -> None:
    if args.list_sites:
        show("".join(f"{name}\n" for name in site_names()))
        return
    if args.build:
        site = site_for(args, int(args.nodes or 1), flags.seconds_of(args.time or "30"))
        show(site.build_commands())
        return
    jobs = plan(args)
    scripts = {f"{job.name}.sh": script(job, args) for job in jobs}
    submit = jobs[0].site.submit if args.submit else ""
    if submit and not shutil.which(submit):
        raise InputError(f"--submit needs {submit}, which is not on the PATH")
    env = None
    if jobs[0].site.scheduler == "slurm":
        env = sbatch.environment_for("".join(scripts.values()), bool(submit))
    if args.strong or args.weak or args.sweep:
        hand_over_series(scripts, submit, env)
        return
    (text,) = scripts.values()
    if not submit:
        show(text)
    elif subprocess.run([submit], input=os.fsencode(text), env=env).returncode != 0:
        raise InputError(f"{submit} has refused the job")


def main() -> int:
    try:
        run(flags.parse(sys.argv[1:]))
    except (InputError, OSError) as error:
        print(f"squall-job: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
