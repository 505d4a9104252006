"""How a method describes itself, without loading its code."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

USUAL_FDR = 0.1
"""The threshold of a finding, unless the user gives another."""


@dataclass(frozen=True)
class Option:
    """A keyword of `analyze`, and the flag of the same name."""

    name: str
    kind: Any
    """bool, int, float, str, or a tuple type such as tuple[float, float]."""
    default: Any
    help: str
    choices: tuple[str, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    words: tuple[str, ...] = ()
    """What may be given in place of a number."""


@dataclass(frozen=True)
class Unlogged:
    """A method takes no logs of the values, unless they are counts or the user named the scale."""

    levelled: bool
    """Whether it still wants the samples on a common level."""
    only_with: str | None = None
    """A switch among its options. With that off, it takes the usual values."""


AS_GIVEN = Unlogged(levelled=False)


@dataclass(frozen=True)
class Method:
    """`function`, as 'module:name', takes (aligned, *, seed, **options) and returns Evidence."""

    name: str
    function: str
    options: tuple[Option, ...] = ()
    values: Unlogged | None = None
    """None for the study's usual values: logs, on a common level."""

    def values_under(self, settings: Mapping[str, Any]) -> Unlogged | None:
        switch = self.values and self.values.only_with
        return None if switch and not settings[switch] else self.values
