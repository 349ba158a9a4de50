"""The gate's findings as text, Markdown and JSON."""

import collections
import json
import math
from dataclasses import dataclass, replace
from typing import Any

from output import (duration, markdown_table, markdown_text, percent_change, plain, short,
                    text_table, three_digits)
from verdicts import CONFIDENCE, Finding, Ratio, Verdict, overall

HEADER = ("case", "measure", "base", "head", "change", f"{CONFIDENCE:.0%} interval", "control",
          "verdict", "note")
HEADLINES = {Verdict.OK: "No regression", Verdict.REGRESSION: "Regression",
             Verdict.INCONCLUSIVE: "Inconclusive"}
MOST_NAMED = 20  # Of the cases that are gone, in the headline.
UNCHANGED = (Verdict.OK, Verdict.SKIPPED, Verdict.ZERO)


def _value(measure: str, value: str | float | None) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if measure.startswith("memory"):
        return f"{three_digits(value / 2**20)} MB"
    return duration(value) if measure == "time" else f"{value:,.0f}"


def _row(finding: Finding) -> list[str]:
    ratio, control = finding.ratio, finding.control
    interval = ""
    if finding.measure == "time" and ratio and ratio.high < math.inf:
        interval = f"{percent_change(ratio.low)} to {percent_change(ratio.high)}"
    verdict = finding.verdict.value
    return [finding.case, finding.measure,
            _value(finding.measure, finding.base), _value(finding.measure, finding.head),
            percent_change(ratio.estimate) if ratio else "", interval,
            percent_change(control.estimate) if control else "",
            verdict.upper() if finding.verdict is Verdict.REGRESSION else verdict, finding.note]


def _fold_title(rows: list[list[str]]) -> str:
    return f"Unchanged or not compared: {len(rows)} row{'' if len(rows) == 1 else 's'}"


def _json_value(value: Any) -> Any:
    if isinstance(value, Ratio):
        return {key: bound if bound < math.inf else None for key, bound in vars(value).items()}
    return value.value if isinstance(value, Verdict) else vars(value)


@dataclass(frozen=True)
class Summary:
    base: str
    head: str
    findings: list[Finding]
    gone: list[str]  # The cases that only the base has.

    def _changes(self) -> list[list[str]]:
        """Regressions come first, then what is undecided."""
        rank = {Verdict.REGRESSION: 0, Verdict.INCONCLUSIVE: 1}
        changes = [finding for finding in self.findings if finding.verdict not in UNCHANGED]
        return [_row(f) for f in sorted(changes, key=lambda f: rank.get(f.verdict, 2))]

    def _others(self) -> list[list[str]]:
        return [_row(finding) for finding in self.findings if finding.verdict in UNCHANGED]

    def _headline(self) -> str:
        tally = collections.Counter(finding.verdict for finding in self.findings)
        counts = ", ".join(f"{tally[v]} {v.value}" for v in Verdict if tally[v])
        line = (f"{HEADLINES[overall(self.findings)]}: {self.head} against {self.base} "
                f"({counts or 'nothing to compare'}).")
        if self.gone:
            more = f" and {len(self.gone) - MOST_NAMED} more" if self.gone[MOST_NAMED:] else ""
            line += f" Gone: {', '.join(map(short, self.gone[:MOST_NAMED]))}{more}."
        return line

    def text(self, shows_all: bool) -> str:
        others = self._others()
        rows = self._changes() + (others if shows_all else [])
        parts = [plain(self._headline()) + "\n", *([text_table(HEADER, rows)] if rows else [])]
        if others and not shows_all:
            parts.append(f"{_fold_title(others)}; --all shows them.\n")
        return "\n".join(parts)

    def markdown(self) -> str:
        parts = ["## Performance gate\n", markdown_text(self._headline()) + "\n"]
        if changes := self._changes():
            parts.append(markdown_table(HEADER, changes))
        if others := self._others():
            parts += [f"<details><summary>{_fold_title(others)}</summary>\n",
                      markdown_table(HEADER, others), "</details>\n"]
        return "\n".join(parts)

    def json(self) -> str:
        document = {"verdict": overall(self.findings), **vars(self)}
        return json.dumps(document, default=_json_value, indent=2) + "\n"


def summarise(base: str, head: str, findings: list[Finding], fail_on_gone: bool) -> Summary:
    gone = [finding.case for finding in findings if finding.verdict is Verdict.GONE]
    if fail_on_gone:
        findings = [replace(finding, verdict=Verdict.REGRESSION, note="gone")
                    if finding.verdict is Verdict.GONE else finding for finding in findings]
    return Summary(base, head, findings, gone)
