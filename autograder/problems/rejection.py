"""How a problem turns down data that would not make a fair question."""


class Rejected(Exception):
    """This data does not suit the problem."""

    part = "a part"
    suspect = ""
    """A likelier cause than the data, as a sentence for the author."""


def require(condition: object, what: str) -> None:
    """In a draw: draw again unless `condition` holds. In a solution: the part needs this."""
    if not condition:
        raise Rejected(what)
