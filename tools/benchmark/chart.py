"""Draws a table's speed-ups as an SVG chart."""

import math
import statistics
from collections.abc import Sequence
from xml.sax.saxutils import escape

from tools.benchmark.table import Ratio, Table

_LEFT, _WIDTH, _TOP, _ROW = 150, 600, 76, 22
# These stay apart for colour-blind readers.
_COLOURS = ("#e69f00", "#0072b2", "#009e73", "#888888")


def draw(table: Table, title: str, columns: Sequence[str]) -> str:
    """One row for each of the table's and one for their mean, with a dot for each column."""
    rows = {
        str(next(iter(row.values()))): [
            cell.value for column in columns if isinstance(cell := row[column], Ratio)
        ]
        for row in table.rows
    }
    means = [statistics.geometric_mean(values) for values in zip(*rows.values(), strict=True)]
    rows = dict(sorted(rows.items(), key=lambda row: -max(row[1]))) | {"geometric mean": means}
    powers = [math.log2(value) for values in rows.values() for value in values]
    lowest, highest = min(0, math.floor(min(powers))), max(1, math.ceil(max(powers)))
    bottom = _TOP + _ROW * len(rows)

    def place(ratio: float) -> float:
        return round(_LEFT + _WIDTH * (math.log2(ratio) - lowest) / (highest - lowest), 1)

    parts = ['<rect width="100%" height="100%" fill="white"/>', _text(12, 24, title, bold=True)]
    for index, (column, mean) in enumerate(zip(columns, means, strict=True)):
        left = 18 + 190 * index
        parts += [_dot(left, 46, index), _text(left + 10, 50, f"{column}: {mean:.1f}x")]
    for power in range(lowest, highest + 1):
        across, colour = place(2**power), "#dddddd" if power else "black"
        parts.append(f'<path d="M{across} {_TOP - 10}V{bottom - 10}" stroke="{colour}"/>')
        parts.append(_text(across, bottom + 6, f"{2**power:g}x", anchor="middle"))
    for number, (name, values) in enumerate(rows.items()):
        down = _TOP + _ROW * number
        parts.append(_text(_LEFT - 12, down + 4, name, anchor="end", bold=values is means))
        span = f"M{place(min(1, *values))} {down}H{place(max(1, *values))}"
        parts.append(f'<path d="{span}" stroke="#bbbbbb"/>')
        parts += reversed([_dot(place(value), down, index) for index, value in enumerate(values)])
    size = f'width="{_LEFT + _WIDTH + 30}" height="{bottom + 18}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif">'
    return "\n".join([opening, *parts, "</svg>\n"])


def _dot(across: float, down: float, series: int) -> str:
    return f'<circle cx="{across}" cy="{down}" r="5" fill="{_COLOURS[series]}"/>'


def _text(across: float, down: float, text: str, anchor: str = "start", bold: bool = False) -> str:
    style = f'font-size="13" text-anchor="{anchor}" font-weight="{"bold" if bold else "normal"}"'
    return f'<text x="{across}" y="{down}" {style}>{escape(text)}</text>'
