"""Progress on standard error, for work that takes long enough to need it; or silence."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bayesgsa.core.progress import listener

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_LINES = 5.0


class _Display:
    """A bar in a terminal, and an occasional line in a log. It shows the outermost task."""

    def __init__(self) -> None:
        self._task: str | None = None
        self._next_line = 0.0
        self._bar: Any = None

    def __call__(self, task: str, done: int, total: int) -> None:
        now = time.monotonic()
        if self._task is None:
            self._task, self._next_line = task, now + _QUIET_SECONDS
        if task != self._task:
            return
        if done >= total:
            self.close()
        elif self._bar is not None:
            self._bar.update(self._bar.task_ids[0], completed=done, total=total)
        elif now >= self._next_line and sys.stderr.isatty():
            self._start_bar(task, done, total)
        elif now >= self._next_line:
            print(f"{task}: {done:,} of {total:,}", file=sys.stderr)
            self._next_line = now + _SECONDS_BETWEEN_LINES

    def _start_bar(self, task: str, done: int, total: int) -> None:
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        self._bar = Progress(console=Console(stderr=True), transient=True)
        self._bar.add_task(escape(task), completed=done, total=total)
        self._bar.start()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.stop()
        self._task = self._bar = None


@contextmanager
def showing_progress() -> Iterator[None]:
    display = _Display()
    token = listener.set(display)
    try:
        yield
    finally:
        display.close()
        listener.reset(token)


@contextmanager
def quietly(wanted: bool) -> Iterator[None]:
    """Hold back the notes and the progress."""
    logger = logging.getLogger("bayesgsa")
    level, token = logger.level, listener.set(None if wanted else listener.get())
    logger.setLevel(logging.ERROR if wanted else level)
    try:
        yield
    finally:
        logger.setLevel(level)
        listener.reset(token)
