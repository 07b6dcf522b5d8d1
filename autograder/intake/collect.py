"""Every attempt in a file, a folder or an LMS download."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from pathlib import Path

from biograde.autograder.errors import InputError
from biograde.autograder.intake.bundle import Bundle
from biograde.autograder.intake.entries import (
    MAX_ATTEMPT_BYTES,
    MAX_ATTEMPT_FILES,
    READ_ERRORS,
    Entry,
    ZipSource,
    file_entry,
    folder_entries,
    is_clutter,
    zip_entries,
)
from biograde.autograder.intake.layout import divide, lone_file
from biograde.autograder.intake.matching import Evidence, Matcher
from biograde.autograder.intake.model import Expected, HandIn, Ignored, Work
from biograde.autograder.intake.teams import mark_teams
from biograde.autograder.intake.unpack import TOO_MUCH
from biograde.autograder.intake.work import choose_work
from biograde.autograder.lms.directory import Directory

MAX_ENTRIES = 500_000
MAX_GIGABYTES = 50
MAX_PATH_LENGTH = 1_000


def collect(path: Path, expected: Expected) -> Iterator[HandIn | Ignored]:
    """Account for every entry, reading one attempt at a time.

    InputError is raised before the first item or not at all.
    """
    directory = Directory(expected.roster)
    with ExitStack() as stack:
        try:
            bundles, ignored = _survey(path, expected, directory, stack)
        except READ_ERRORS as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"{path}: cannot be read as submissions: {cause}.") from error
        yield from ignored
        matcher = Matcher(directory, expected.variants, lambda b: _read(b, expected)[1])
        for match in matcher.match_all(mark_teams(bundles, directory)):
            bundle = match.bundle
            files, work = _read(bundle, expected)
            yield HandIn(
                bundle.source,
                files,
                work,
                match.student,
                match.note,
                bundle.submitted_at,
                bundle.late,
                bundle.lms,
                bundle.lms_key,
                bundle.paths(),
                sure=match.evidence != Evidence.VARIANT,
                account=bundle.account if bundle.lms else "",
                team=bundle.team,
                upload=bundle.upload,
                time_unknown=bundle.time_unknown,
                taken_after=bundle.taken_after,
            )


def read_folder(folder: Path, expected: Expected) -> dict[str, bytes]:
    """One person's files, within the limits on an attempt and without links or clutter."""
    try:
        listing = islice(folder_entries(folder), MAX_ENTRIES)
        uploads = {e.path: e for e in listing if isinstance(e, Entry) and not is_clutter(e.path)}
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror}.") from error
    return _read(Bundle(folder.name, sorted(uploads.items())), expected)[0]


def _survey(
    path: Path, expected: Expected, directory: Directory, stack: ExitStack
) -> tuple[list[Bundle], list[Ignored]]:
    if path.is_dir():
        return _divide(path, folder_entries(path), expected, directory)
    entry = file_entry(path)
    if not path.is_file():
        raise ValueError("it is neither a file nor a folder")
    lone = lone_file(entry, expected, directory)
    if path.suffix.lower() == ".zip":
        source = ZipSource(stack.enter_context(path.open("rb", buffering=0)))
        bundles, ignored = _divide(path, zip_entries(source, MAX_ENTRIES), expected, directory)
        otter = any(item.path == "__zip_filename__" for item in ignored)
        if not otter and _is_download(bundles, lone, expected, directory):
            return bundles, ignored
        return [lone], []
    bundles = divide("", [entry], expected, directory)  # it may keep an LMS's naming
    return bundles or [lone], []


def _divide(
    path: Path, listing: Iterable[Entry | Ignored], expected: Expected, directory: Directory
) -> tuple[list[Bundle], list[Ignored]]:
    items = sorted(islice(listing, MAX_ENTRIES + 1), key=lambda item: item.path)
    size = sum(item.size for item in items if isinstance(item, Entry))
    if len(items) > MAX_ENTRIES or size > MAX_GIGABYTES * 2**30:
        raise ValueError(f"it holds more than {MAX_ENTRIES:,} files or {MAX_GIGABYTES} GB")
    entries, ignored = [], []
    for item in items:
        if isinstance(item, Ignored):
            ignored.append(item)
        elif len(item.path) > MAX_PATH_LENGTH or {"", ".."} & {*item.path.split("/")}:
            ignored.append(Ignored(item.path, "its path is too long or leads out of its folder"))
        elif is_clutter(item.path):
            ignored.append(Ignored(item.path, "a hidden file, or one that a tool left behind"))
        else:
            entries.append(item)
    bundles = divide(path.resolve().name.removesuffix(".zip"), entries, expected, directory)
    used = {path for bundle in bundles for path in bundle.paths()}
    reason = f"not part of any submission for {expected.assignment}"
    return bundles, ignored + [Ignored(e.path, reason) for e in entries if e.path not in used]


def _is_download(
    bundles: Sequence[Bundle], whole: Bundle, expected: Expected, directory: Directory
) -> bool:
    """Whether a zip holds a class's work, rather than being one student's."""
    if any(bundle.lms for bundle in bundles):
        return True
    if whole.senders[0].identifiers:
        return False
    variants = set()
    for bundle in bundles:
        if any(
            directory.identified(s.identifiers) or directory.named(s.name) for s in bundle.senders
        ):
            return True
        variants.add(_read(bundle, expected)[1].variant)
        if len(variants - {None}) > 1:
            return True
    return False


def _read(bundle: Bundle, expected: Expected) -> tuple[dict[str, bytes], Work]:
    """Over the limits, notebooks and small files are taken first."""
    files: dict[str, bytes] = {}
    problems = []
    room = MAX_ATTEMPT_BYTES
    uploads = sorted(bundle.uploads, key=lambda it: (not it[0].endswith(".ipynb"), it[1].size))
    for name, entry in uploads:
        room -= entry.size
        if room < 0 or len(files) == MAX_ATTEMPT_FILES:
            problems.append(f"{name} was left out: the submission holds {TOO_MUCH}.")
            break
        while name in files:
            name = "_" + name
        try:
            files[name] = entry.read()
        except READ_ERRORS as error:
            problems.append(f"{name} cannot be read: {getattr(error, 'strerror', None) or error}.")
    work = choose_work(files, expected)
    if not problems:
        return files, work
    if work.unreadable:
        reasons = [*problems[:3], work.unreadable] if files else problems[:3]
        return files, replace(work, unreadable=" ".join(reasons))
    return files, replace(work, note=" ".join([*problems[:3], work.note]).strip())
