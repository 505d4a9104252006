"""What a run decided, and what the user must see. Any code may say so, and a caller collects."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_collected: ContextVar[list[str] | None] = ContextVar("notes", default=None)


class Caution(str):
    """A note that may change how far the result can be trusted."""


def note(text: str) -> None:
    """Record a routine decision. Where nobody collects, it is said at once."""
    collected = _collected.get()
    if collected is None:
        say([text])
    else:
        collected.append(text)


def caution(text: str) -> None:
    """Record what the user must see."""
    note(Caution(text))


@contextmanager
def collecting() -> Iterator[list[str]]:
    """The notes made within, in order. An outer collector gets only those that are passed on."""
    collected: list[str] = []
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)


def pass_on(notes: Iterable[str], prefix: str = "") -> None:
    """Make collected notes again. A caution stays one."""
    for text in notes:
        note(type(text)(prefix + text))


def recorded(notes: Sequence[str]) -> dict[str, list[str]]:
    """The entries `notes` and `cautions` of a run's record."""
    cautions = [str(text) for text in notes if isinstance(text, Caution)]
    return {"notes": list(map(str, notes)), "cautions": cautions}


def say(messages: Iterable[str]) -> None:
    """Tell the user now, and keep no record. Warnings show without any logging set-up."""
    for message in messages:
        logging.getLogger("bayesgsa").warning("%s", message)


def from_record(run: Mapping[str, Any]) -> list[str]:
    """The inverse of `recorded`."""
    return [Caution(text) if text in run["cautions"] else text for text in run["notes"]]
