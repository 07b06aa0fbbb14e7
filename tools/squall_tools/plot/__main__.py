"""The command line of squall-plot."""

import argparse
import math
import re
import sys
from pathlib import Path
from typing import NoReturn

import matplotlib

from ..files import check_outputs, replacing
from . import (
    InputError,
    arrows,
    charts,
    field_file,
    fields,
    overlays,
    portability,
    problems,
    series,
    trajectories,
)
from .picture import Picture, save
from .quantity import Quantity

EXAMPLES = """examples:
  squall-plot run.nc --variable wwnd --output w.png
  squall-plot run.nc --output run.gif
  squall-plot run.nc --variable uwnd --departure --contours theta --arrows
  squall-plot storm.nc --variable reflectivity --section z=1000 --arrows
  squall-plot parcels.nc --variable wwnd
  squall-plot storm.nc --variable rain --trajectories parcels.nc
  squall-plot --sounding input_sounding
  squall-plot branch.nc --minus run.nc --range -2 2
  squall-plot --series run.nc branch.nc --output series.png
  squall-plot --roofline reports/*.json --output roofline.png
  squall-plot --scaling strong-*.json --output scaling.png
  squall-plot --portability reports/*.json --csv results.csv"""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def number(word: str) -> float:
    if not math.isfinite(float(word)):
        raise ValueError(word)
    return float(word)


def count(word: str) -> int:
    if int(word) < 1:
        raise ValueError(word)
    return int(word)


def pair(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if len(names) != 2 or not all(names):
        raise argparse.ArgumentTypeError("give two fields: that across the picture, and that up it")
    return names


def numbers(words: str) -> list[float]:
    return [number(word) for word in words.split(",")]


def section(words: str) -> field_file.Section:
    match = re.fullmatch(r"([xyz])\s*(?:=(.+?)\s*(k?m)?)?", words.lower().strip())
    if not match:
        raise ValueError(words)
    letter, place, units = match.groups()
    metres = number(place) * (1000 if units == "km" else 1) if place else None
    return field_file.Section(letter, metres, has_units=bool(units))


def parse() -> argparse.Namespace:
    parser = Parser(
        prog="squall-plot",
        description="Draws a field, trajectories or a sounding, or compares JSON reports.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    # By itself, argparse takes -1e-3 and -5,-1 for flags.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="one output file, or reports")
    add("-o", "--output", type=Path, help="the picture; .gif or .mp4 animates every record")
    add(
        "--variable",
        "--field",
        help="such as dens, uwnd, wwnd, pressure or theta (theta, or the first)",
    )
    add(
        "--section",
        type=section,
        metavar="AXIS=PLACE",
        help="of a 3-D field, in m or as in z=4km (y, in the middle)",
    )
    add("--record", type=int, help="in the order of time, from 0, or from the end if negative (-1)")
    add("--range", nargs=2, type=number, metavar=("LOW", "HIGH"), help="of the colours")
    add("--departure", action="store_true", help="subtract the mean at each height")
    add("--minus", type=Path, metavar="FILE", help="subtract another run, at the same time")
    add("--contours", metavar="VARIABLE", help="draw the contours of this field on top")
    add("--levels", type=numbers, metavar="A,B,...", help="of those contours")
    add("--arrows", action="store_true", help="draw the velocity on top")
    add("--arrows-of", type=pair, metavar="A,B", help="or the vector with these components")
    add("--trajectories", type=Path, metavar="FILE", help="draw the paths of these parcels on top")
    add("--paths", type=count, metavar="N", help=f"the most to draw ({trajectories.USUAL_PATHS})")
    add("--csv", type=Path, help="write problem, platform, application and fom, for P3")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--animate", action="store_true", help="animate every record")
    mode("--series", action="store_true", help="plot totals and extremes against time")
    mode("--sounding", action="store_true", help="plot a sounding as a skew-T and a hodograph")
    mode("--roofline", action="store_true", help="plot reports under their measured limits")
    mode("--scaling", action="store_true", help="plot speed and efficiency against ranks")
    mode("--portability", action="store_true", help="print efficiencies and Pennycook's metric")
    return parser.parse_intermixed_args()


def refuse_flags(args: argparse.Namespace, flags: str, what: str) -> None:
    for flag in flags.split():
        if getattr(args, flag) is not None and getattr(args, flag) is not False:
            raise InputError(f"--{flag.replace('_', '-')} is only for {what}")


def picture_of_paths(args: argparse.Namespace) -> Picture:
    flags = "departure minus contours levels arrows arrows_of trajectories"
    refuse_flags(args, flags, f"a field, and {args.files[0]} has trajectories")
    if args.section and args.section.metres is not None:
        raise InputError(
            f"paths are seen along a whole axis; write --section {args.section.letter}"
        )
    paths = trajectories.Trajectories(args.files[0], args.paths)
    across = args.section.letter if args.section else ""
    return trajectories.TrajectoryPicture(paths, args.variable, args.range, across)


def picture_of(args: argparse.Namespace) -> Picture:
    if args.range and args.range[0] >= args.range[1]:
        raise InputError("--range must be a low value and then a higher one")
    if trajectories.has_trajectories(args.files[0]):
        return picture_of_paths(args)
    if not args.trajectories:
        refuse_flags(args, "paths", "trajectories")
    # Over a field of the ground, the section is that of what is drawn on top.
    has_siblings = bool(args.contours or args.arrows or args.arrows_of)
    field = field_file.read_field(args.files[0], args.variable, args.section, has_siblings)
    name = field.variable.name
    minus = (
        field_file.read_field(args.minus, name, args.section, has_siblings) if args.minus else None
    )
    shown = Quantity(field, minus, args.departure)
    if fields.is_curve(shown, has_siblings or bool(args.levels or args.trajectories)):
        return fields.CurvePicture(shown, args.range)
    on_top: list[overlays.Overlay] = []
    if args.contours or args.levels:
        lined = shown if args.contours in (None, name) else shown.sibling(args.contours)
        on_top.append(overlays.Contours(lined, args.levels))
    if args.arrows or args.arrows_of:
        on_top.append(arrows.Arrows(shown, args.arrows_of))
    if args.trajectories:
        paths = trajectories.Trajectories(args.trajectories, args.paths)
        on_top.append(trajectories.PathsOverField(paths, field))
    return fields.FieldPicture(shown, args.range, on_top)


def draw_field(args: argparse.Namespace) -> None:
    if len(args.files) > 1 or args.files[0].suffix == ".json":
        raise InputError(
            "give one output file, several with --series, or reports with --roofline, --scaling "
            "or --csv; parcels go over a field with --trajectories"
        )
    output = picture_name(
        args.output or args.files[0].with_suffix(".gif" if args.animate else ".png")
    )
    check_outputs([output], [path for path in (*args.files, args.minus, args.trajectories) if path])
    picture = picture_of(args)
    if args.animate or output.suffix.lower() in (".gif", ".mp4"):
        if args.record is not None:
            raise InputError("--record is not for an animation, which shows every record")
        picture.animate(output)
    else:
        picture.draw(args.record, output)
    print(f"wrote {output}")


def draw_series(args: argparse.Namespace) -> None:
    output = picture_name(args.output or Path("series.png"))
    check_outputs([output], args.files)
    save(series.series_figure(args.files), output)
    print(f"wrote {output}")


def draw_sounding(args: argparse.Namespace) -> None:
    if len(args.files) > 1:
        raise InputError("--sounding draws one file")
    output = picture_name(args.output or Path("sounding.png"))
    check_outputs([output], args.files)
    try:
        from .skew_t import sounding_figure  # MetPy takes seconds to load.
    except ModuleNotFoundError as error:
        raise InputError(f"--sounding needs MetPy, but there is no module {error.name}") from error
    save(sounding_figure(args.files[0]), output)
    print(f"wrote {output}")


def picture_name(path: Path) -> Path:
    return path if path.suffix else path.with_suffix(".png")


def compare_reports(args: argparse.Namespace) -> None:
    chart = charts.roofline if args.roofline else charts.scaling if args.scaling else None
    output = picture_name(args.output or Path(f"{chart.__name__}.png")) if chart else None
    check_outputs([path for path in (output, args.csv) if path], args.files)
    runs = problems.read_runs(args.files)
    if chart and output:
        save(chart(runs), output)
        print(f"wrote {output}")
    if args.portability:
        print(portability.table(runs))
    if args.csv:
        with replacing(args.csv) as partial:
            portability.write_csv(runs, partial)


def run(args: argparse.Namespace) -> None:
    compares = args.roofline or args.scaling or args.portability or args.csv
    if compares or args.series or args.sounding:
        of_fields = "variable section record range departure minus contours levels arrows arrows_of"
        refuse_flags(args, f"{of_fields} animate trajectories paths", "the picture of a field")
    if (args.series or args.sounding) and args.csv:
        raise InputError("--csv is only for reports")
    if args.output and compares and not (args.roofline or args.scaling):
        raise InputError("--output is for a picture, and a table has none; use --csv")
    if args.series:
        draw_series(args)
    elif args.sounding:
        draw_sounding(args)
    elif compares:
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
