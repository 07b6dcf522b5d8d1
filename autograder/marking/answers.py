"""What a submission answered. It is stored, so that a regrade runs no code."""

from msgspec import Struct

from biograde.autograder.fingerprint import fingerprint
from biograde.autograder.notebook.written import Written
from biograde.autograder.sandbox.protocol import Outcome


class Answers(Struct, frozen=True):
    outcome: Outcome
    written: dict[str, Written] = {}
    cells: dict[str, list[int]] = {}
    """For each part, the cells whose failure would explain a missing answer."""
    sources: dict[str, int] = {}
    """For each part, a checksum of those cells."""
    lines: dict[str, str] = {}
    """The text of each line that failed, by `cell:line`."""
    note: str = ""
    departures: list[str] = []
    """For the student: where the run differed from one in Jupyter."""
    hints: dict[str, str] = {}
    """For a part without an answer, the likely reason."""
    decimals: dict[str, int] = {}
    """In practice, for a value that was pasted: how many decimals its printing kept."""

    def code_digest(self, part: str) -> str:
        """It changes with a part's code, and with what that code gave."""
        results = [[r.value for r in trial.hidden] for trial in self.outcome.trials.get(part, ())]
        return fingerprint(self.sources.get(part), self.outcome.values.get(part), results)
