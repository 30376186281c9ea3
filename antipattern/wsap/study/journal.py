"""The finished cells of a study, kept so that an interrupted one can go on."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from wsap.study.experiment import METRICS, Cell, CellOutcome, Experiment
from wsap.support.files import OutputKind, naming_failures

_VERSION = 2
JOURNAL_KIND = OutputKind("the journal of an earlier study", r'\s*\{"version": \d+, "fingerprint"')


class Journal:
    """One line of JSON a cell. A line that is damaged, or from other data or settings, is worked out anew."""

    def __init__(self, path: Path, experiment: Experiment) -> None:
        self._path = path
        self._fingerprints = {label: experiment.fingerprint(label) for label in experiment.labels}

    def read(self) -> dict[Cell, CellOutcome]:
        outcomes = {}
        for line in self._path.read_bytes().splitlines() if self._path.exists() else ():
            with suppress(ValueError, KeyError, TypeError, RecursionError):
                entry = json.loads(line)
                cell = Cell(**entry["cell"])
                if (entry["version"], entry["fingerprint"]) == (_VERSION, self._fingerprints[cell.label]):
                    scores = {metric: float(entry["scores"][metric]) for metric in METRICS}
                    outcomes[cell] = CellOutcome(scores, float(entry["columns"]), str(entry["note"]))
        return outcomes

    def add(self, outcomes: dict[Cell, CellOutcome]) -> None:
        entries = (
            {"version": _VERSION, "fingerprint": self._fingerprints[cell.label], "cell": cell._asdict()}
            | asdict(outcome)
            for cell, outcome in outcomes.items()
            if outcome.scores
        )
        with naming_failures(self._path), self._path.open("a", encoding="utf-8") as stream:
            # The newline comes first, to end a line that a killed run left half written.
            stream.write("".join(f"\n{json.dumps(entry)}" for entry in entries))
