"""The people of a course."""

from enum import StrEnum

from msgspec import Struct


class Role(StrEnum):
    STUDENT = "student"
    STAFF = "staff"


class Student(Struct, frozen=True):
    id: str
    """Safe as a folder name on every system, and unique whatever the letter case."""
    name: str
    email: str = ""
    identifiers: dict[str, str] = {}
    """Every other identifier that a roster gave, by kind, such as `canvas_id` or `login`."""
    dropped: bool = False
