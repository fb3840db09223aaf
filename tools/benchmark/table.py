"""Markdown tables of measurements."""

import statistics
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Ratio:
    """How many times faster one thing is than another. Its column gets a mean and a worst case."""

    value: float

    def __str__(self) -> str:
        return f"{self.value:.2f}x"


Cell = str | Ratio


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1e3:.1f} ms" if abs(seconds) >= 1e-3 else f"{seconds * 1e6:.1f} µs"


def megabytes(size: int) -> str:
    return f"{size / 1e6:.0f} MB"


@dataclass
class Table:
    caption: str
    # Each maps the same headings to its cells.
    rows: list[dict[str, Cell]] = field(default_factory=list)

    def __str__(self) -> str:
        headings = list(self.rows[0])
        lines = [
            headings,
            ["---", *["---:"] * (len(headings) - 1)],
            *([str(cell) for cell in row.values()] for row in self.rows),
            *self._summary(headings),
        ]
        return "\n".join([self.caption, "", *(f"| {' | '.join(line)} |" for line in lines)])

    def _summary(self, headings: list[str]) -> list[list[str]]:
        columns = [
            [cell.value for row in self.rows if isinstance(cell := row[heading], Ratio)]
            for heading in headings[1:]
        ]
        if len(self.rows) < 2 or not any(columns):
            return []
        means = [str(Ratio(statistics.geometric_mean(c))) if c else "" for c in columns]
        worst = [str(Ratio(min(c))) if c else "" for c in columns]
        return [["**geometric mean**", *means], ["**worst**", *worst]]
