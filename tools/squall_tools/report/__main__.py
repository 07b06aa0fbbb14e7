"""The command line of squall-report."""

import argparse
import gc
import io
import sys
from typing import NoReturn

from . import InputError, campaign, results


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def parse() -> argparse.Namespace:
    about = "Verifies, compares, explains, joins and signs off JSON reports."
    parser = Parser(prog="squall-report", description=about)
    commands = parser.add_subparsers(dest="command", required=True)
    results.add_commands(commands)
    campaign.add_commands(commands)
    return parser.parse_args()


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.disable()  # It would walk through all the reports that have been read, again and again.
    try:
        args = parse()
        return (results.COMMANDS | campaign.COMMANDS)[args.command](args)
    except (InputError, OSError, ValueError) as error:
        print(f"squall-report: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
