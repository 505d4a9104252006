"""What a run decided, and what the user must see. Any code may say so, and a caller collects."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

_collected: ContextVar[list[str] | None] = ContextVar("notes", default=None)


class Caution(str):
    """A note that may change how far the result can be trusted."""


class Detail(str):
    """A note for the record, which is not worth a line on the screen."""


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


def detail(text: str) -> None:
    """Record a step that is the same for nearly everyone, and that nobody need check."""
    note(Detail(text))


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
    """Make collected notes again. Each keeps its kind."""
    for text in notes:
        note(type(text)(prefix + text))


def recorded(notes: Sequence[str]) -> dict[str, list[str]]:
    """The entries `notes` and `cautions` of a run's record."""
    cautions = [str(text) for text in notes if isinstance(text, Caution)]
    return {"notes": list(map(str, notes)), "cautions": cautions}


def say(messages: Iterable[str]) -> None:
    """Tell the user now, and keep no record. Warnings show without any logging set-up."""
    for message in messages:
        level = logging.INFO if isinstance(message, Detail) else logging.WARNING
        logging.getLogger("bayesgsa").log(level, "%s", message)
