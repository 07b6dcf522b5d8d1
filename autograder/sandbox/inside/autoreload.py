"""`%autoreload` for the student's own modules. IPython's would look at every library each cell."""

import sys
from contextlib import suppress
from pathlib import Path


class Autoreload:
    def __init__(self) -> None:
        self.active = False
        self._sources: dict[Path, bytes] = {}

    def magic(self, line: str) -> None:
        self.active = line.strip() not in ("0", "off")

    def before_cell(self) -> None:
        for file in Path().glob("*.py") if self.active else ():
            # A module that no longer loads stays as it was, as in IPython.
            with suppress(Exception):
                before, self._sources[file] = self._sources.get(file), file.read_bytes()
                if before not in (None, self._sources[file]) and file.stem in sys.modules:
                    from IPython.extensions.autoreload import superreload

                    superreload(sys.modules[file.stem])
