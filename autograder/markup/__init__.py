"""Markdown, mathematics and pictures as HTML that is safe whoever wrote them."""

from biograde.autograder.markup.pictures import Pictures, no_pictures

__all__ = ["Pictures", "no_pictures"]
