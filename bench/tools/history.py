"""Draws a folder of recordings as a history, with one line for each case.

The gate compares two revisions, so it passes any number of small slowdowns in a row. Here they add
up to a slope. The slope is Theil and Sen's, the median of the slopes between all pairs of points,
which one recording from a busy machine cannot tilt.
"""

import math
import sys
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Sequence

from scipy import stats

from charts import draw_history
from figures import FAMILIES, by_family, recordings_table, seconds
from output import Refusal, duration, markdown_table, markdown_text, percent_change, plain
from results import Results, read_results

# The fit takes quadratic time, so a longer history is thinned to this many points.
MOST_FITTED = 200


@dataclass(frozen=True)
class Trend:
    case: str
    times: dict[int, float]  # In seconds, by the recording's place in the history.
    drift: float  # The fitted line's time at the case's last recording, over that at its first.

    def changes(self) -> dict[int, float]:
        first = self.times[min(self.times)]
        return {place: time / first - 1 for place, time in self.times.items()}

    def row(self) -> list[str]:
        first, *_, last = self.times.values()
        return [self.case, str(len(self.times)), duration(first), duration(last),
                percent_change(last / first), percent_change(self.drift)]


def _trend(case: str, files: Sequence[Results]) -> Trend | None:
    times = {place: time.value for place, file in enumerate(files) if (time := seconds(file, case))}
    if len(times) < 2:
        return None
    places = list(times)[::math.ceil(len(times) / MOST_FITTED)]
    slope = stats.theilslopes([math.log(times[place]) for place in places], places)[0]
    return Trend(case, times, math.exp(slope * (max(times) - min(times))))


def _date(file: Results) -> datetime:
    return datetime.fromisoformat(file.context.get("date", "").replace("Z", "+00:00"))


def _read_folder(folder: Path) -> tuple[list[Results], list[str]]:
    """The recordings, oldest first, and remarks for the reader.

    An interrupted suite leaves half a file behind, which must not cost the whole history.
    """
    files, remarks = [], []
    for path in sorted(path for path in folder.iterdir() if path.suffix.lower() == ".json"):
        try:
            files.append(read_results(path))
        except (Refusal, OSError) as cause:
            remarks.append(f"Left out: {cause}.")
    try:
        files = sorted(files, key=lambda file: _date(file).timestamp())
    except ValueError:
        remarks.append("Not every recording has a date, so they are in the order of their names.")
    for key, plural in ("cpu", "CPUs"), ("compiler", "compilers"):
        if len({file.context.get(key) for file in files}) > 1:
            remarks.append(f"The files are from different {plural}, which may explain a change.")
    return files, remarks


def write_history(saved: Path, folder: Path) -> Path:
    """Reads the recordings in `saved`, and writes history.md and its chart to `folder`."""
    files, remarks = _read_folder(saved)
    for remark in remarks:
        print(f"bench: {plain(remark)}", file=sys.stderr)
    families = {}
    for family, cases in by_family(name for file in files for name in file.cases).items():
        if trends := [trend for case in cases if (trend := _trend(case, files))]:
            families[FAMILIES[family]] = sorted(trends, key=lambda t: -abs(math.log(t.drift)))
    if not families:
        found = "no such pair" if len(files) > 1 else "only one" if files else "none"
        raise Refusal(f"a history needs two recordings with a case in common; {saved} has {found}")

    folder.mkdir(parents=True, exist_ok=True)
    labels = [f"{file.context.get('date', '')[:10]} "
              f"{file.context.get('commit', file.path.stem)[:18]}" for file in files]
    draw_history(folder / "history.png", labels,
                 {title: {trend.case: trend.changes() for trend in trends}
                  for title, trends in families.items()})
    parts = ["# nqueens benchmarks over time\n",
             *(f"{markdown_text(remark)}\n" for remark in remarks),
             "![Chart of each case's time, recording by recording](history.png)\n",
             "*Change* compares a case's last time with its first. *Drift* is that change along "
             "a line fitted through all its times. The largest drift comes first.\n"]
    for title, trends in families.items():
        parts += [f"## {title}\n",
                  markdown_table(["case", "recordings", "first", "last", "change", "drift"],
                                 [trend.row() for trend in trends])]
    parts += ["## Recordings\n", recordings_table({file.path.name: file for file in files})]
    history = folder / "history.md"
    history.write_text("\n".join(parts), encoding="utf-8")
    return history
