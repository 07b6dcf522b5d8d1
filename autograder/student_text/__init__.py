"""Markdown, mathematics and pictures as HTML that is safe whoever wrote them."""

from biograde.autograder.student_text.pictures import Pictures, no_pictures

__all__ = ["Pictures", "no_pictures"]
