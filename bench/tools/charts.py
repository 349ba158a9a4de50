"""The reports' charts, as PNG files."""

import math
from pathlib import Path
from typing import Any, Callable, Mapping, Sequence

import matplotlib.figure
from matplotlib.ticker import EngFormatter, MaxNLocator, NullLocator, ScalarFormatter

from figures import BY_SIZE, BY_THREADS, Figure, Series, engine_series, rate, speedup
from output import plain, short
from results import Results

# The colours are Okabe and Ito's, which readers with any colour vision can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
FAINT = "#BBBBBB"
# An engine keeps its colour and its marker in every panel.
ENGINE_STYLES = {"split": (COLOURS[0], "o"), "bitboard": (COLOURS[1], "s"),
                 "reference": ("#555555", "^")}
PANELS_ACROSS = 3
DOTS_PER_INCH = 110

Lines = list[tuple[Series, dict[int, Figure]]]  # One panel's, each with its points by x.


def _label(text: str) -> str:
    return plain(short(text)).replace("$", r"\$")  # Matplotlib reads formulas between dollars.


def _tidy(axes: Any) -> None:
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)


def _draw(path: Path, title: str, files: Mapping[str, Results], lines: Mapping[str, Lines],
          set_scales: Callable[[Any], None]) -> None:
    """Each file gets a panel, and the panels share their scales. A bar shows a point's spread."""
    across = min(len(files), PANELS_ACROSS)
    down = math.ceil(len(files) / across)
    figure = matplotlib.figure.Figure(figsize=(7.5 * across, 4.6 * down), constrained_layout=True)
    figure.suptitle(title, fontweight="bold")
    first = None
    for place, (label, results) in enumerate(files.items(), start=1):
        axes = figure.add_subplot(down, across, place, sharex=first, sharey=first)
        first = first or axes
        for series, points in lines[label]:
            colour, marker = ENGINE_STYLES.get(series.engine, (COLOURS[2], "D"))
            name = _label(f"{series.engine} ({series.instruction_set})")
            values = [point.value for point in points.values()]
            spreads = [1 + (point.spread or 0) for point in points.values()]
            axes.plot(list(points), values, color=colour, marker=marker, markersize=4, label=name)
            axes.vlines(list(points), [v / s for v, s in zip(values, spreads)],
                        [v * s for v, s in zip(values, spreads)], color=colour, linewidth=1)
        machine = ", ".join(results.context.get(key, "?") for key in ("cpu", "compiler"))
        named = "" if len(files) == 1 else f"{_label(label)}\n"
        axes.set_title(named + _label(machine), fontsize="medium")
        _tidy(axes)
        set_scales(axes)
        if lines[label]:
            axes.legend(frameon=False, loc="upper left")
    figure.savefig(path, dpi=DOTS_PER_INCH)


def draw_solutions(path: Path, files: Mapping[str, Results]) -> bool:
    """Returns whether there was anything to draw."""
    lines = {label: [(series, {n: point for n, name in series.cases.items()
                               if (point := rate(file, name))})
                     for series in engine_series(file, BY_SIZE)] for label, file in files.items()}
    if not any(lines.values()):
        return False

    def set_scales(axes: Any) -> None:
        axes.set(xlabel="board size n", ylabel="solutions per second", yscale="log")
        axes.xaxis.set_major_locator(MaxNLocator(nbins=16, integer=True, min_n_ticks=1))
        axes.yaxis.set_major_formatter(EngFormatter())

    _draw(path, "Solutions per second, on one thread", files, lines, set_scales)
    return True


def draw_scaling(path: Path, files: Mapping[str, Results]) -> bool:
    """Returns whether there was anything to draw."""
    lines = {label: [(series, {threads: point for threads, name in series.cases.items()
                               if (point := speedup(file, name, series.cases[1]))})
                     for series in engine_series(file, BY_THREADS) if 1 in series.cases]
             for label, file in files.items()}
    counts = sorted({x for panel in lines.values() for _, points in panel for x in points})
    if not counts:
        return False

    def set_scales(axes: Any) -> None:
        axes.plot(counts, counts, color=FAINT, linewidth=4, zorder=0, label="perfect")
        axes.set(xlabel="threads", ylabel="times as fast as one thread", xscale="log", yscale="log")
        for axis in axes.xaxis, axes.yaxis:
            axis.set_ticks(counts)
            axis.set_major_formatter(ScalarFormatter())
            axis.set_minor_locator(NullLocator())
        if counts[-1] <= 4:
            axes.set_yticks([quarters / 4 for quarters in range(4, 4 * counts[-1] + 1)])

    _draw(path, "Thread scaling", files, lines, set_scales)
    return True


def draw_history(path: Path, labels: Sequence[str],
                 panels: Mapping[str, Mapping[str, Mapping[int, float]]]) -> None:
    """Draws each case's change in time, by the recording's place in `labels`.

    A panel may hold a hundred cases, so only its first few get a colour and a name.
    """
    figure = matplotlib.figure.Figure(figsize=(11, 1.4 + 2.6 * len(panels)),
                                      constrained_layout=True)
    figure.suptitle("Each case's time, against its first (higher is slower)", fontweight="bold")
    column = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
    for axes, (title, cases) in zip(column, panels.items()):
        lines = [axes.plot(list(changes), list(changes.values()), marker=".",
                           **({"color": COLOURS[rank], "zorder": 10 - rank}
                              if rank < len(COLOURS) else
                              {"color": FAINT, "linewidth": 0.6, "markersize": 2}))[0]
                 for rank, changes in enumerate(cases.values())]
        names = [_label(short(name, 48)) for name in cases]
        if (others := len(names) - len(COLOURS)) > 1:
            names[len(COLOURS):] = [f"{others} cases that drift less"]
        # The space keeps Matplotlib from hiding a name that begins with an underscore.
        axes.legend(lines[:len(names)], [f" {name}" for name in names], frameon=False,
                    fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))
        axes.set_title(title, fontsize="medium", loc="left")
        axes.axhline(0, color="black", linewidth=0.6)
        axes.yaxis.set_major_formatter(lambda change, _: f"{round(100 * change, 2) + 0:+,g}%")
        # A narrower scale would make noise look like drift.
        axes.set_ylim(min(axes.get_ylim()[0], -0.05), max(axes.get_ylim()[1], 0.05))
        _tidy(axes)
    ticks = range(len(labels) - 1, -1, -math.ceil(len(labels) / 14))
    column[-1].set_xticks(ticks, [_label(labels[tick]) for tick in ticks], rotation=35,
                          ha="right", fontsize="small")
    figure.savefig(path, dpi=DOTS_PER_INCH)
