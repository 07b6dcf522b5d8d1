"""A student's feedback as a kind of file that opens under a given ending."""

import io
import zipfile
from collections.abc import Callable

from biograde.autograder.notebook.writing import page_as_notebook
from biograde.autograder.reports.feedback import Feedback, feedback_page
from biograde.autograder.reports.plain_feedback import feedback_sections


def feedback_file(feedback: Feedback, clock: Callable[[float], str], suffix: str) -> bytes | None:
    """None for an ending under which no feedback would open."""
    if suffix in (".html", ".htm"):
        return feedback_page(feedback, clock).encode()
    if suffix == ".zip":
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("feedback.html", feedback_page(feedback, clock))
        return buffer.getvalue()
    if suffix == ".ipynb":
        return page_as_notebook(feedback_sections(feedback))
    if suffix in (".py", ".txt"):
        text = "\n\n".join(feedback_sections(feedback))
        return "".join(f"# {line}\n" for line in text.splitlines()).encode()
    return None
