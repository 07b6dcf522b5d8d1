"""What the engine needs to know of an author's function, which may be any callable."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

Solver = Callable[..., Any]
S = TypeVar("S", bound=Solver)


@dataclass(frozen=True)
class Signature:
    positional: tuple[str, ...]
    defaults: dict[str, Any]
    rules: tuple[str, ...]
    """The keyword-only parameters that have defaults."""
    open_ended: bool

    def taken(self, names: Sequence[str]) -> int:
        """How many of these arguments it takes. A default gives way only to its own name."""
        if self.open_ended:
            return len(names)
        pairs = zip(self.positional, names, strict=False)
        kept = (n for n, (own, name) in enumerate(pairs) if own in self.defaults and own != name)
        return next((n for n in kept if n), min(len(self.positional), len(names)))


_signatures: dict[int, tuple[Solver, Signature]] = {}
"""By identity, as a callable need not be hashable. Holding it keeps that identity its own."""


def signature(hook: Solver) -> Signature:
    if id(hook) not in _signatures:
        found = inspect.signature(hook).parameters.values()
        defaults = {p.name: p.default for p in found if p.default is not p.empty}
        _signatures[id(hook)] = (
            hook,
            Signature(
                tuple(p.name for p in found if p.kind <= p.POSITIONAL_OR_KEYWORD),
                defaults,
                tuple(p.name for p in found if p.kind is p.KEYWORD_ONLY and p.name in defaults),
                any(p.kind is p.VAR_POSITIONAL for p in found),
            ),
        )
    return _signatures[id(hook)][1]


def innermost(hook: Solver) -> Any:
    """The function that a partial, a decorator or a callable object comes down to."""
    hook = inspect.unwrap(hook)
    if isinstance(hook, partial):
        return innermost(hook.func)
    return hook if inspect.isroutine(hook) or inspect.isclass(hook) else type(hook).__call__


def name_of(hook: Solver) -> str:
    if isinstance(hook, partial) and not hasattr(hook, "__name__"):
        return name_of(hook.func)
    return getattr(hook, "__name__", type(hook).__name__)


def docstring_of(hook: Solver) -> str:
    if isinstance(hook, partial) and "__doc__" not in vars(hook):
        return docstring_of(hook.func)
    return inspect.cleandoc(hook.__doc__ or "")
