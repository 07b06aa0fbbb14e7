"""The command line of squall-plot."""

import argparse
import sys
from pathlib import Path
from typing import NoReturn

import matplotlib

from squall_files import check_outputs, replacing

from . import InputError, charts, field_file, fields, portability, reports

EXAMPLES = """examples:
  squall-plot run.nc --variable wwnd --output w.png
  squall-plot run.nc --output run.gif
  squall-plot --roofline reports/*.json --output roofline.png
  squall-plot --scaling strong-*.json --output scaling.png
  squall-plot --portability reports/*.json --csv results.csv"""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def parse() -> argparse.Namespace:
    parser = Parser(
        prog="squall-plot",
        description="Draws a field of a weather output file, or compares JSON reports.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="one output file, or reports")
    add("-o", "--output", type=Path, help="the picture; .gif or .mp4 animates every record")
    add("--variable", "--field", default="theta", help="dens, uwnd, wwnd or theta (default)")
    add("--record", type=int, default=-1, help="from 0, or from the end if negative (-1)")
    add("--csv", type=Path, help="write problem, platform, application and fom, for P3")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--animate", action="store_true", help="animate every record")
    mode("--roofline", action="store_true", help="plot reports under their measured limits")
    mode("--scaling", action="store_true", help="plot speed and efficiency against ranks")
    mode("--portability", action="store_true", help="print efficiencies and Pennycook's metric")
    return parser.parse_intermixed_args()


def draw_field(args: argparse.Namespace) -> None:
    if len(args.files) > 1 or args.files[0].suffix == ".json":
        raise InputError("give one output file, or reports with --roofline, --scaling or --csv")
    output = picture_name(
        args.output or args.files[0].with_suffix(".gif" if args.animate else ".png")
    )
    check_outputs([output], args.files)
    picture = fields.FieldPicture(field_file.read_field(args.files[0], args.variable))
    if args.animate or output.suffix.lower() in (".gif", ".mp4"):
        picture.animate(output)
    else:
        picture.draw(args.record, output)
    print(f"wrote {output}")


def picture_name(path: Path) -> Path:
    return path if path.suffix else path.with_suffix(".png")


def compare_reports(args: argparse.Namespace) -> None:
    chart = charts.roofline if args.roofline else charts.scaling if args.scaling else None
    output = picture_name(args.output or Path(f"{chart.__name__}.png")) if chart else None
    check_outputs([path for path in (output, args.csv) if path], args.files)
    runs = reports.read_runs(args.files)
    if chart and output:
        with replacing(output) as partial:
            chart(runs, partial)
        print(f"wrote {output}")
    if args.portability:
        print(portability.table(runs))
    if args.csv:
        with replacing(args.csv) as partial:
            portability.write_csv(runs, partial)


def run(args: argparse.Namespace) -> None:
    if args.roofline or args.scaling or args.portability or args.csv:
        compare_reports(args)
    else:
        draw_field(args)


def main() -> int:
    matplotlib.use("Agg")
    matplotlib.rcParams["text.parse_math"] = False  # A dollar in a file's name is only a dollar.
    try:
        run(parse())
    except (InputError, OSError, RuntimeError, ValueError) as error:
        print(f"squall-plot: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
