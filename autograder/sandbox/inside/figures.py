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
        self._clear_next = False

    def begin(self, question: str) -> None:
        """A cell starts. `question` is empty if nobody wants its figures."""
        self._question, self._clear_next = question, False

    def take(self) -> list[bytes]:
        """What the cell that has just ended showed."""
        kept, self._kept = self._kept, []
        self._earlier[self._question] += len(kept)
        self._question = ""
        return kept

    def display(self, value: Any) -> None:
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

        lay_out = Figure.tight_layout

        def tight_layout(figure: Figure, **options: Any) -> None:
            if self._question:  # Laying a figure out costs as much as drawing it.
                lay_out(figure, **options)

        plt.show = lambda *_, **__: self.show()
        Figure.tight_layout = tight_layout  # type: ignore[method-assign,assignment]
        Figure.show = lambda *_, **__: None  # type: ignore[method-assign]
