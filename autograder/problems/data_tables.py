"""A problem's data as tables that a person can read."""

from typing import Any

from biograde.autograder.problems.exposition import Step
from biograde.autograder.problems.records import fields_of, literal, pack


def data_tables(record: Any) -> list[Step]:
    packed = pack(fields_of(record))
    return [Step(f"```\n{name} = {literal(value)}\n```") for name, value in packed.items()]
