"""Bayesian gene set analysis of one study or several."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Loaded on first use, so that the command line's help needs no NumPy.
_HOMES = {
    "InputError": "bayesgsa.core.errors",
    "Result": "bayesgsa.result",
    "Study": "bayesgsa.study",
    "analyze": "bayesgsa.analysis",
    "batch": "bayesgsa.batching",
    "compare": "bayesgsa.comparison",
    "load": "bayesgsa.result",
    "plots": "bayesgsa.plots",
    "simulate": "bayesgsa.simulate",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'bayesgsa' has no attribute {name!r}")
    home = import_module(_HOMES[name])
    return home if home.__name__ == f"bayesgsa.{name}" else getattr(home, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
