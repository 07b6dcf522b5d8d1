"""Telling a group's hand-in from one person's, which no download says outright."""

import re
from collections.abc import Sequence
from dataclasses import replace

from biograde.autograder.intake.bundle import Bundle
from biograde.autograder.lms.directory import Directory, name_words

_TEAM_WORD = re.compile(r"team|group|grup[op]|groep|[eé]quip[eo]", re.IGNORECASE)


def mark_teams(bundles: Sequence[Bundle], directory: Directory) -> list[Bundle]:
    moodle_teams = _in_team_mode([b for b in bundles if b.lms == "moodle"], directory)
    marked = []
    for bundle in bundles:
        if bundle.lms == "moodle" and moodle_teams:
            # A group's id may equal someone's participant number, so it identifies nobody.
            senders = [replace(sender, identifiers={}) for sender in bundle.senders]
            marked.append(replace(bundle, team=True, account=bundle.lms_key, senders=senders))
        else:
            marked.append(replace(bundle, team=_is_team(bundle, directory)))
    return marked


def _in_team_mode(bundles: Sequence[Bundle], directory: Directory) -> bool:
    """In a Moodle assignment, either everyone hands in as a team or nobody does."""
    senders = [bundle.senders[0] for bundle in bundles]
    if any(not sender.identifiers for sender in senders):  # The default group has no number.
        return True
    names = {sender.name for sender in senders}
    if any(map(directory.named, names)):
        return False
    # Blind marking gives every folder the same name, in the site's language.
    roster_has_names = any(student.name != student.id for student in directory.students.values())
    return any(map(_TEAM_WORD.search, names)) or (len(names) > 1 and roster_has_names)


def _is_team(bundle: Bundle, directory: Directory) -> bool:
    if not bundle.lms or not bundle.senders:
        return False
    sender, *others = bundle.senders
    if others:
        return True
    if not sender.name or directory.named(sender.name):
        return False
    # Canvas puts the group's name beside one member's id. A nickname keeps part of the name.
    found = [directory.students[id] for id in directory.identified(sender.identifiers)]
    if bundle.lms == "canvas" and len(found) == 1 and found[0].name != found[0].id:
        given = "".join(name_words(sender.name))
        return not any(
            given.startswith(word) or given.endswith(word) for word in name_words(found[0].name)
        )
    return bool(_TEAM_WORD.search(sender.name))
