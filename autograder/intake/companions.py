"""Give a notebook's other files the names that its code asks for.

A browser or an LMS renames a repeated file, and an upload loses its folder.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath
from urllib.parse import unquote

MAX_RENAMED = 20
_MODULE = re.compile(r"^[ \t]*(?:from +([\w.]+) +import\b|import +([\w., ]+))", re.MULTILINE)
_FILE = re.compile(
    r"""["']([\w./ +-]{1,200}\.[A-Za-z]\w{0,9})["']|^[ \t]*%run(?: -\w)? +((?:[\w./-]|\\ )+)""",
    re.MULTILINE,
)
_UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_COPY = re.compile(rf"(?:[ _+]?\(\d+\)|-\d{{1,3}}|-{_UUID}|(?: -)? [Cc]opy(?: \d+)?|-Copy\d+)$")
_NUMBER = re.compile(r"\((\d{1,9})\)|-(\d{1,3})\b")


def renamed(sources: Iterable[str], files: Mapping[str, bytes]) -> dict[str, str]:
    """For each path that the code names and that is not there, the file that was meant."""
    if not files:
        return {}
    modules = (data.decode("latin-1") for path, data in files.items() if path.endswith(".py"))
    wanted = dict.fromkeys(asked_for([*sources, *modules]))
    spare: dict[tuple[str, str], str] = {}
    for path in sorted(files.keys() - wanted.keys(), key=_copy_number):
        spare |= {(path.rpartition("/")[0], name): path for name in former_names(path)}
    found = {}
    for path in (path for path in wanted if path not in files):
        name, folder = folded(path), path.rpartition("/")[0]
        if meant := spare.get((folder, name)) or spare.get(("", name)):
            found[path] = meant
    return dict(list(found.items())[:MAX_RENAMED])


def asked_for(sources: Iterable[str]) -> list[str]:
    """The relative paths that the code seems to import, run or open."""
    paths = (PurePosixPath(path) for source in sources for path in _paths_in(source))
    return list(dict.fromkeys(str(p) for p in paths if not p.anchor and ".." not in p.parts))


def _paths_in(source: str) -> Iterator[str]:
    for package, modules in _MODULE.findall(source):
        for words in map(str.split, (package or modules).split(",")):
            yield from (f"{module.replace('.', '/')}.py" for module in words[:1])
    for quoted, run in _FILE.findall(source):
        script = run.replace("\\ ", " ")
        yield quoted or (script if PurePosixPath(script).suffix else f"{script}.py")


def folded(path: str) -> str:
    """A file's name without its spaces and case. In a module's, case counts on every system."""
    name = re.sub("[ +]", "_", PurePosixPath(path).name)
    return name if name.endswith(".py") else name.casefold()


def former_names(path: str) -> Iterator[str]:
    """What the file may have been called, as `folded` gives it."""
    name = unquote(PurePosixPath(path).name).replace(".py.txt", ".py")
    # Canvas puts its mark before the first dot, and browsers before the last.
    for stem, dot, rest in (name.partition("."), name.rpartition(".")):
        yield folded(stem + dot + rest)
        while (shorter := _COPY.sub("", stem)) != stem:
            yield folded((stem := shorter) + dot + rest)


def _copy_number(path: str) -> tuple[list[int], str]:
    """Of several copies, the one with the highest number is the latest."""
    return [int(a or b) for a, b in _NUMBER.findall(PurePosixPath(path).name)], path
