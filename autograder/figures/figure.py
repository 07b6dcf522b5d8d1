"""A drawing that is laid out, and ready for its template."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Figure:
    template: str
    """A file in templates/figures."""
    caption: str
    context: Mapping[str, Any]
