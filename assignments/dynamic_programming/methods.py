"""The right method and each mistaken one, on the same input. Each fills its table once."""

from typing import Any, TypeVar

T = TypeVar("T")


class Methods:
    def __init__(self, *arguments: Any) -> None:
        self._arguments = arguments
        self._made: dict[type, Any] = {}

    def __call__(self, method: type[T]) -> T:
        if method not in self._made:
            self._made[method] = method(*self._arguments)
        made: T = self._made[method]
        return made
