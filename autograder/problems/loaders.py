"""The ways in which a data cell turns a file into a variable, and the grader does the same."""

import io
import json
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from biograde.autograder.problems.files import File

PANDAS = "import pandas as pd"


class Loader(NamedTuple):
    imports: str
    source: str
    """With `{}` for the file's name."""
    load: Callable[[File], Any]


def _read_csv(file: File, **options: int) -> Any:
    import pandas as pd

    return pd.read_csv(io.BytesIO(file.content), **options)


LOADERS = {
    "name": Loader("", '"{}"', lambda file: file),
    "json": Loader("import json", 'json.load(open("{}"))', lambda file: json.loads(file.content)),
    "array": Loader(
        "import json",
        'np.array(json.load(open("{}")))',
        lambda file: np.array(json.loads(file.content)),
    ),
    "table": Loader(PANDAS, 'pd.read_csv("{}")', _read_csv),
    "labelled table": Loader(
        PANDAS, 'pd.read_csv("{}", index_col=0)', lambda file: _read_csv(file, index_col=0)
    ),
}
"""Their names are stored with the issued data."""


class Loaded(NamedTuple):
    file: File
    loader: str

    def value(self) -> Any:
        return LOADERS[self.loader].load(self.file)


def is_table(value: Any) -> bool:
    """Whether it is a DataFrame, without the cost of importing pandas."""
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)
