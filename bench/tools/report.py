"""The command behind scripts/bench: turns recordings into a Markdown report with charts."""

import math
from pathlib import Path
from typing import Callable, Mapping, Sequence

from charts import draw_scaling, draw_solutions
from figures import (BY_SIZE, FAMILIES, Figure, against_reference, by_family, case_in,
                     engine_series, lined_up, quotient, rate, recordings_table, seconds, speedup)
from history import write_history
from output import Refusal, duration, markdown_table, start_tool, three_digits
from results import Results, read_results

# In these families a case is also shown against the first that differs only in its last setting.
GAINS = {"threads": "vs 1 thread", "mirror": "vs no mirror", "depth": "vs depth 0"}
FIRST_SETTINGS = {"threads": "threads:1", "mirror": "mirror:off", "depth": "depth:0"}

KEY = """\
A figure is the median of a case's repetitions, and ± gives their standard deviation. A case that
ran once has no ±. *Other load* is how many CPUs the rest of the machine kept busy while the cases
ran: the mean, and the most during any one repetition. In a case's name, *fastest* stands for each
recording's own instruction set, above.
"""
ENGINES_KEY = """\
Each engine is on one thread. *Vs reference* is its solutions per second, as a multiple of the
`reference` backtracker's. The reference is too slow for large boards, so there its rate is taken
from the largest board that it did count.
"""


def label_recordings(files: Sequence[Results]) -> dict[str, Results]:
    """By the files' names, or their paths where two names are alike."""
    stems = [results.path.stem for results in files]
    return {stem if stems.count(stem) == 1 else str(results.path): results
            for stem, results in zip(stems, files)}


def _with_prefix(value: float) -> str:
    power = max(0, min(4, int(math.log10(value) // 3)))
    return f"{three_digits(value / 1000 ** power)} {' kMGT'[power]}".strip()


def _times(factor: float) -> str:
    return f"{three_digits(factor)}x"


def _cell(figure: Figure | None, show: Callable[[float], str]) -> str:
    if not figure:
        return ""
    return show(figure.value) + ("" if figure.spread is None else f" ±{figure.spread:.1%}")


def _engine_rows(results: Results) -> list[list[str]]:
    """Each engine on the largest board that it shares with the reference, and on its largest."""
    engines = engine_series(results, BY_SIZE)
    reference = {series.engine: series.cases for series in engines}.get("reference", {})
    reference_rate = rate(results, reference[max(reference)]) if reference else None
    rows = []
    for series in engines:
        shared = [n for n, name in series.cases.items() if against_reference(results, name)]
        for n in sorted({*shared[-1:], max(series.cases)}):
            name = series.cases[n]
            multiple = against_reference(results, name)
            if not multiple and reference and n > max(reference):
                multiple = quotient(rate(results, name), reference_rate)
            rows.append([series.engine, series.instruction_set, str(n),
                         _cell(seconds(results, name), duration),
                         _cell(rate(results, name), _with_prefix), _cell(multiple, _times)])
    return rows


def _engines_section(recordings: Mapping[str, Results]) -> list[str]:
    header = ["recording", "engine", "instruction set", "n", "time", "solutions/s", "vs reference"]
    rows = [[label if len(recordings) > 1 else "", *row]
            for label, results in recordings.items() for row in _engine_rows(results)]
    return ["## Engines\n", markdown_table(header, rows), ENGINES_KEY] if rows else []


def _cells(name: str, results: Results) -> list[str]:
    time = seconds(results, name)
    if not time:
        case = results.cases.get(name)
        return [(case.error or case.bad_time or "zero") if case else "not run", "", "", "", ""]
    first = f"{name.rpartition('/')[0]}/{FIRST_SETTINGS.get(name.partition('/')[0])}"
    return [_cell(time, duration), _cell(rate(results, name), _with_prefix),
            _cell(rate(results, name, "nodes_per_second"), _with_prefix),
            _cell(against_reference(results, name), _times),
            _cell(speedup(results, name, first), _times)]


def _family_table(family: str, names: Sequence[str], recordings: Mapping[str, Results]) -> str:
    """One measure's columns stand side by side, a recording each."""
    measures = ("time", "solutions/s", "nodes/s", "vs reference", GAINS.get(family, ""))
    header = [measure if len(recordings) == 1 else f"{measure} ({label})"
              for measure in measures for label in recordings]
    rows = []
    for name in names:
        by_measure = zip(*(_cells(case_in(own, name), own) for own in recordings.values()))
        rows.append([name.removeprefix(family + "/"), *(c for cells in by_measure for c in cells)])
    return markdown_table(["case", *header], rows)


def write_report(files: Sequence[Results], folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    recordings = label_recordings(files)
    parts = ["# nqueens benchmarks\n", recordings_table(recordings), KEY,
             *_engines_section(recordings)]
    for name, draw in ("solutions", draw_solutions), ("threads", draw_scaling):
        if draw(folder / f"{name}.png", recordings):
            parts.append(f"![Chart of {name}]({name}.png)\n")
    for family, names in by_family(lined_up(files)).items():
        parts += [f"## {FAMILIES[family]}\n", _family_table(family, names, recordings)]

    report = folder / "report.md"
    report.write_text("\n".join(parts), encoding="utf-8")
    return report


def main(arguments: list[str]) -> int:
    """Takes the report's folder, then the saved files, or one folder of them for a history."""
    folder, *saved = map(Path, arguments)
    if not any(path.is_dir() for path in saved):
        print(write_report([read_results(path) for path in saved], folder))
    elif len(saved) == 1:
        print(write_history(saved[0], folder))
    else:
        raise Refusal("give one folder for a history, or files to put side by side")
    return 0


if __name__ == "__main__":
    start_tool("bench", main)
