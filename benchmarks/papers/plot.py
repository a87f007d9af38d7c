"""Draws the plots of docs/papers.md with matplotlib, from the tables that clarica_papers prints.

usage: clarica_papers DATA | python benchmarks/papers/plot.py docs/images
"""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

# The three gains that the text of Hong et al. gives, all at -5 dB.
HONG_PUBLISHED = {"car": 11.4, "street": 8.0, "vacuum": 4.4}
KONG_METHODS = (
    "Kong, published",
    "LiteralKong2004",
    "Kong2004",
    "Tracked for SNR",
    "Wavelet",
    "Median of 5",
)


@dataclass
class Table:
    columns: list[str] = field(default_factory=list)
    rows: dict[str, list[float]] = field(default_factory=dict)

    def input_snrs(self) -> list[float]:
        return [float(column.removesuffix(" dB")) for column in self.columns]


def read_tables(lines: Iterable[str]) -> dict[str, Table]:
    tables: dict[str, Table] = {}
    table = Table()
    for line in lines:
        if line.startswith("## "):
            table = tables[line[3:].strip()] = Table()
        elif line.startswith("| "):
            name, *cells = (cell.strip() for cell in line.split("|")[1:-1])
            if name:
                table.rows[name] = [float(cell) for cell in cells]
            else:
                table.columns = cells
    return tables


def draw(axes: Axes, title: str, table: Table, names: Iterable[str]) -> None:
    for name in names:
        style = "k*--" if name.endswith("published") else ".-"
        axes.plot(table.input_snrs(), table.rows[name], style, label=name)
    axes.set(title=title, xlabel="Input SNR (dB)")
    axes.grid(alpha=0.3)


def hong_figure(tables: dict[str, Table]) -> Figure:
    before, after = (tables[f"Hong: Itakura distance {when}"] for when in ("before", "after"))
    fall = {
        noise: [a - b for a, b in zip(values, after.rows[noise], strict=True)]
        for noise, values in before.rows.items()
    }
    panels = {
        "SNR gain (dB)": tables["Hong: SNR gain (dB)"],
        "Segmental SNR gain (dB)": tables["Hong: segmental SNR gain (dB)"],
        "Fall in Itakura distance": Table(before.columns, fall),
        "Full over diagonal covariance (dB)": tables["Hong: full over diagonal covariance (dB)"],
    }
    figure = Figure(figsize=(9, 6), layout="constrained")
    for index, (title, table) in enumerate(panels.items(), 1):
        draw(figure.add_subplot(2, 2, index), title, table, table.rows)
    first = figure.axes[0]
    for line in first.get_lines():
        if (gain := HONG_PUBLISHED.get(noise := str(line.get_label()))) is not None:
            first.plot(-5.8, gain, "*", color=line.get_color(), ms=10, label=f"{noise}, published")
    return figure


def kong_figure(tables: dict[str, Table]) -> Figure:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    for index, sex in enumerate(("male", "female"), 1):
        title = f"SNR, {sex} (dB)"
        table = tables[f"Kong: output {title}"]
        draw(figure.add_subplot(1, 2, index), f"Output {title}", table, KONG_METHODS)
    return figure


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    tables = read_tables(sys.stdin)
    try:
        figures = {"hong2004": hong_figure(tables), "kong2004": kong_figure(tables)}
    except KeyError as missing:
        sys.exit(f"plot.py: the input lacks {missing}; give it all that clarica_papers prints")
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, figure in figures.items():
        figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center")
        figure.savefig(folder / f"{name}.png", dpi=85)


if __name__ == "__main__":
    main()
