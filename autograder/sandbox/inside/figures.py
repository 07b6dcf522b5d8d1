"""Keep the figures that Jupyter's inline backend would show, for the cells that are asked to."""

import sys
from collections import Counter
from collections.abc import Callable
from typing import Any

from biograde.autograder.sandbox.protocol import FIGURE_BYTES, MAX_FIGURES, Departure


class Gallery:
    """Drawing is slow, so the figures of other cells are closed undrawn."""

    def __init__(self, depart: Callable[[Departure], None]) -> None:
        self._depart = depart
        self._question = ""
        self._kept: list[bytes] = []
        self._earlier: Counter[str] = Counter()
        self._saved: dict[int, bytes] = {}
        """What each figure looked like when this cell last saved it to a file."""
        self._clear_next = False

    def begin(self, question: str) -> None:
        """A cell starts. `question` is empty if nobody wants its figures."""
        self._question, self._clear_next, self._saved = question, False, {}

    def take(self) -> list[bytes]:
        """What the cell that has just ended showed."""
        kept, self._kept = self._kept, []
        self._earlier[self._question] += len(kept)
        self._question = ""
        return kept

    def display(self, value: Any, *, saved: bool = False) -> None:
        figures = sys.modules.get("matplotlib.figure")
        if not (self._question and figures and isinstance(value, figures.Figure)):
            return
        if self._clear_next:
            self.clear()
        if self._earlier[self._question] + len(self._kept) >= MAX_FIGURES:
            if value.axes or value.lines:
                self._depart(Departure("many figures"))
            return
        from IPython.core.pylabtools import print_figure

        try:
            png = print_figure(value, "png", metadata={"Software": None})
        except Exception:  # Jupyter prints the error, and the cell goes on.
            self._depart(Departure("broken figure"))
            return
        if png and len(png) > FIGURE_BYTES:
            self._depart(Departure("large figure"))
        elif png:
            if saved:
                self._saved[id(value)] = png
            elif (as_saved := self._saved.pop(id(value), None)) in self._kept:
                self._kept.remove(as_saved)
            self._kept.append(png)

    def clear(self, wait: bool = False) -> None:
        """Stands for `clear_output`, with which an animation leaves only its last frame."""
        self._clear_next = wait
        if not wait:
            self._kept.clear()

    def show(self) -> None:
        """Display and close every open figure, as `plt.show` and the end of a cell do."""
        if helpers := sys.modules.get("matplotlib._pylab_helpers"):
            try:
                for manager in helpers.Gcf.get_all_fig_managers():
                    self.display(manager.canvas.figure)
            finally:
                helpers.Gcf.destroy_all()

    def install(self) -> None:
        import matplotlib.pyplot as plt
        from matplotlib.figure import Figure

        lay_out, save = Figure.tight_layout, Figure.savefig

        def savefig(figure: Figure, *arguments: Any, **options: Any) -> None:
            """The student may close the figure, and show its file instead."""
            save(figure, *arguments, **options)
            self.display(figure, saved=True)

        def tight_layout(figure: Figure, **options: Any) -> None:
            if self._question:  # Laying a figure out costs as much as drawing it.
                lay_out(figure, **options)

        plt.show = lambda *_, **__: self.show()
        Figure.tight_layout = tight_layout  # type: ignore[method-assign,assignment]
        Figure.savefig = savefig  # type: ignore[method-assign,assignment]
        Figure.show = lambda *_, **__: None  # type: ignore[method-assign]
