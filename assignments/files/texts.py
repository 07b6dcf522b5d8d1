"""One text to work on: a sequence, or any writing."""

import string
from pathlib import Path

from biograde import InputError, read_text
from biograde.assignments.files.formats import TABLE, format_of
from biograde.assignments.files.sequences import is_nucleic, read_record, read_records


def read_one_text(path: Path, record: int | None = None) -> str:
    """A sequence in upper case, or else the file's text as it stands, less the space around it."""
    if record is not None and type(record) is not int:
        raise InputError(f"{path}: choose a record by its number, such as record=2.")
    if format_of(path) == TABLE:
        text = read_text(path).strip()
        _, _, rest = text.partition("\n")
        if not text:
            raise InputError(f"{path}: the file holds no text.")
        # Lines of DNA may have a title above them, and their line breaks are no letters.
        if not (any(map(str.isalpha, rest)) and is_nucleic([rest])):
            return text
    elif record is None and (count := len(read_records(path))) > 1:
        raise InputError(f"{path}: there are {count:,} records. Choose one, such as record=1.")
    return read_record(path, 1 if record is None else record, string.ascii_uppercase + "*$")
