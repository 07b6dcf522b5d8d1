"""A student's Markdown as Jupyter shows it."""

from collections.abc import Callable

Pictures = Callable[[str], bytes | None]


def no_pictures(name: str) -> None:
    return None
