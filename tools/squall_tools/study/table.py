"""Prints the rows of a study as they come, in a table that is also Markdown."""

Row = dict[str, float | None]


def cell_text(name: str, value: float | None) -> str:
    if value is None:
        return ""
    if isinstance(value, int):
        return str(value)
    if name.startswith("order"):
        return f"{value:.2f}"
    is_share = name.endswith(("efficiency", "waiting")) or name.startswith("lost")
    return f"{value:z.0%}" if is_share else f"{value:.5g}"


def print_row(row: Row, with_heading: bool) -> None:
    widths = [max(len(name), 10) for name in row]
    lines = [list(row), ["-" * width for width in widths]] if with_heading else []
    for cells in [*lines, [cell_text(name, value) for name, value in row.items()]]:
        padded = (cell.rjust(width) for cell, width in zip(cells, widths, strict=True))
        print("|", " | ".join(padded), "|", flush=True)
