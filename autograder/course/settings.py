"""What course.toml and an assignment's TOML file may say."""

import re
import tomllib
from datetime import date, datetime, time
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from biograde.autograder.disk import MB, read_bounded
from biograde.autograder.errors import InputError, unknown
from biograde.autograder.sandbox.protocol import Limits

END_OF_DAY = time(23, 59, 59)
T = TypeVar("T", bound=Struct)
Points = Annotated[float, Meta(ge=0, le=10_000)]
Wording = Annotated[str, Meta(min_length=1)]


class CourseSettings(Struct, frozen=True, forbid_unknown_fields=True):
    title: str = "Computational biology"
    timezone: str = "UTC"


class Precision(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    places: Annotated[int, Meta(ge=0, le=10)] | None = None
    figures: Annotated[int, Meta(ge=1, le=10)] | None = None
    tolerance: Annotated[float, Meta(gt=0, le=1e9)] | None = None


class ProblemSettings(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    parts: Annotated[list[str], Meta(min_length=1)] | None = None
    points: dict[str, Points] = {}
    precision: dict[str, Precision] = {}
    sizes: dict[str, Any] = {}
    data: str | None = None
    sample: bool = False
    title: str | None = None
    intro: str | None = None
    titles: dict[str, Wording] = {}
    prompts: dict[str, Wording] = {}


class AssignmentSettings(Struct, frozen=True, forbid_unknown_fields=True):
    problems: Annotated[list[ProblemSettings], Meta(min_length=1)]
    title: str = ""
    intro: str = ""
    opens: datetime | None = None
    due: datetime | None = None
    closes: datetime | None = None
    """The portal takes late work until then; without it, until `due`."""
    late_percent_per_day: Annotated[float, Meta(ge=0, le=100)] = 0
    grace_minutes: Annotated[float, Meta(ge=0, le=10_000)] = 0
    late_policy: Literal["ours", "lms"] = "ours"
    """Who deducts for the lateness of work that came through an LMS."""
    counts: Literal["latest", "best"] = "latest"
    attempts: Annotated[int, Meta(ge=1)] = 10
    feedback: Literal["form", "full"] = "form"
    """How much a student sees while they can still hand in again."""
    practice: bool = False
    limits: Limits = Limits()


_TABLES: dict[str, type[Struct]] = {
    "problems": ProblemSettings,
    "precision": Precision,
    "limits": Limits,
}


def as_moment(given: date, at: time = END_OF_DAY) -> datetime:
    """A date alone means that day `at` this time."""
    if not 1971 <= given.year <= 2999:
        raise ValueError(f"the year of {given} is out of range")
    return given if isinstance(given, datetime) else datetime.combine(given, at)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        raw = tomllib.loads(read_bounded(path, MB).decode("utf-8-sig"))
        for key in ("opens", "due", "closes"):
            if isinstance(raw.get(key), date):
                raw[key] = as_moment(raw[key], time.min if key == "opens" else END_OF_DAY)
    except UnicodeDecodeError:
        raise InputError(f"{path}: save it as UTF-8, as TOML requires.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}.") from None
    return raw


def as_settings(path: Path, raw: dict[str, Any], shape: type[T]) -> T:
    try:
        return msgspec.convert(raw, shape)
    except msgspec.ValidationError as error:
        problem = re.search(r"\$\.problems\[(\d+)\]", str(error))
        stranger = re.findall("unknown field `(.*?)`", str(error))
        keys = stranger or re.findall(r"\.(\w+)", str(error).partition(" - at ")[2])[-1:]
        place = place_in(path, int(problem[1]) if problem else None, *keys)
        raise InputError(f"{place}: {_explain(str(error), shape)}") from None


def place_in(path: Path, problem: int | None, *words: str) -> str:
    """The file and the line that the words lead to in turn, under the nth `[[problems]]`.

    tomllib keeps no line numbers, so they are looked for. Without a match, it is the file alone.
    """
    lines = read_bounded(path, MB).decode("utf-8-sig").split("\n")
    tables = [n for n, line in enumerate(lines) if re.match(r"\s*\[\[\s*problems\s*\]\]", line)]
    bounds = [*tables, len(lines)]
    start, end = 0, len(lines)
    if problem is not None and problem < len(tables):
        start, end = bounds[problem : problem + 2]
    found = start if start in tables and problem is not None else None
    for word in words:
        as_key = re.compile(rf"""^[^#]*?(?<![\w-]){re.escape(word)}["']?\s*(?:[=.,\]]|$)""")
        found = next((n for n in range(found or start, end) if as_key.match(lines[n])), found)
    return str(path) if found is None else f"{path}, line {found + 1}"


def _explain(complaint: str, shape: type[Struct]) -> str:
    what, _, where = complaint.replace("`", "").partition(" - at $.")
    if not (stranger := re.fullmatch("Object contains unknown field (.*)", what)):
        return f"{where}: {what}." if where else f"{what}."
    name = stranger[1]
    if where and name in shape.__struct_fields__:
        return f"{name} belongs at the top of the file, above the first [table]."
    table = _TABLES.get(re.sub(r"\[.*?\]", "", where).rpartition(".")[2], shape)
    return (f"in {where}: " if where else "") + unknown("setting", name, table.__struct_fields__)
