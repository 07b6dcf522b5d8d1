import doctest
import importlib
import pkgutil

from biograde import reference


def test_the_examples_in_the_reference_give_what_they_say():
    names = [
        module.name for module in pkgutil.iter_modules(reference.__path__, "biograde.reference.")
    ]
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(result.attempted for result in results) >= 3
    assert sum(result.failed for result in results) == 0
