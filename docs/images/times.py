"""Draws times.png from the table "Times by n" of docs/performance.md. It needs Matplotlib."""

import re
from pathlib import Path

import matplotlib.figure

FOLDER = Path(__file__).parent
SECONDS = {"s": 1.0, "min": 60.0, "h": 3600.0, "days": 86400.0, "years": 31_557_600.0}
TICKS = {"0.1 s": 0.1, "1 s": 1, "1 minute": 60, "1 hour": 3600, "1 day": 86400,
         "1 month": 2_629_800, "1 year": 31_557_600}
# A colour and a marker for each column. The colours are Okabe and Ito's.
STYLES = (("#0072B2", "o"), ("#56B4E9", "o"), ("#009E73", "D"), ("#D55E00", "s"), ("#CC79A7", "^"))


def read_columns() -> dict[str, dict[int, str]]:
    """Each program's cells, by n."""
    section = (FOLDER.parent / "performance.md").read_text(encoding="utf-8").split("## Times by n")
    table = re.findall(r"(?:^\|.*\n)+", section[1], re.MULTILINE)[0]
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]]
                        for line in table.splitlines())
    return {name: {int(row[0]): row[column] for row in rows if row[column]}
            for column, name in enumerate(header) if column > 0}


def seconds(cell: str) -> float:
    amount, unit = cell.strip("*").replace(",", "").split()
    return float(amount) * SECONDS[unit]


def main() -> None:
    figure = matplotlib.figure.Figure(figsize=(8, 4.4), constrained_layout=True)
    axes = figure.add_subplot()
    for (name, cells), (colour, marker) in zip(read_columns().items(), STYLES):
        times = {n: seconds(cell) for n, cell in cells.items()}
        sampled = [n for n, cell in cells.items() if cell.startswith("*")]
        whole = [n for n in cells if n not in sampled]
        style = {"color": colour, "marker": marker, "markersize": 5}
        axes.plot(whole, [times[n] for n in whole], label=name, zorder=3, **style)
        if sampled:
            sizes = [whole[-1], *sampled]
            axes.plot(sizes, [times[n] for n in sizes], linestyle="--", markerfacecolor="white",
                      label=name.replace("measured", "sampled"), **style)
    axes.set(xlabel="board size n", yscale="log", xticks=range(18, 31))
    axes.set_title("Time to count all solutions (lower is faster)", fontweight="bold")
    axes.set_yticks(list(TICKS.values()), list(TICKS))
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper left", fontsize="small")
    figure.savefig(FOLDER / "times.png", dpi=110)


if __name__ == "__main__":
    main()
