"""A student's feedback as a kind of file that opens under a given ending."""

import io
import zipfile
from collections.abc import Callable

from biograde.autograder.notebook.writing import page_as_notebook
from biograde.autograder.reports.feedback import Feedback
from biograde.autograder.reports.plain_feedback import feedback_sections


def feedback_file(
    suffix: str, page: Callable[[], bytes], feedback: Callable[[], Feedback]
) -> bytes | None:
    """None for an ending under which no feedback would open. Only what it needs is made."""
    if suffix in (".html", ".htm"):
        return page()
    if suffix == ".zip":
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("feedback.html", page())
        return buffer.getvalue()
    if suffix == ".ipynb":
        return page_as_notebook(feedback_sections(feedback()))
    if suffix in (".py", ".txt"):
        text = "\n\n".join(feedback_sections(feedback()))
        return "".join(f"# {line}\n" for line in text.splitlines()).encode()
    return None
