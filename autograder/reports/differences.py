"""How a student's score has changed, in words."""

from biograde.autograder.rendering import points
from biograde.autograder.scoring.scores import Score


def differences(before: Score, after: Score) -> str:
    """It is empty if no points differ."""
    found = [f"{id} is no longer asked" for id in before.questions if id not in after.questions]
    for id, scored in after.questions.items():
        was = before.questions[id].points if id in before.questions else None
        if was != scored.points:
            found.append(f"{id} {_shown(was)} to {_shown(scored.points)}")
    if not found:
        return ""
    return f"{', '.join(found)}; total {_shown(before.total)} to {_shown(after.total)}"


def _shown(value: float | None) -> str:
    return "no mark" if value is None else points(value)
