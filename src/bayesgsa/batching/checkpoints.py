"""Finished contrasts, kept in the output folder so that an interrupted batch can go on."""

import gzip
import zlib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from bayesgsa.core.errors import InputError
from bayesgsa.io.folder import CHECKPOINT_SUFFIX, CHECKPOINTS


class Checkpoints:
    """One file a contrast, named by its task's key. Without a folder, nothing is kept."""

    def __init__(self, out: str | Path | None) -> None:
        self._folder = None if out is None else Path(out).expanduser() / CHECKPOINTS

    def read(self, key: str) -> str | None:
        """None for work that was never done, or whose file fails its checksum."""
        if self._folder is None:
            return None
        try:
            return (
                gzip.decompress((self._folder / f"{key}{CHECKPOINT_SUFFIX}").read_bytes()).decode()
                or None
            )
        except (OSError, EOFError, zlib.error):
            return None

    def write(self, key: str, text: str) -> None:
        if self._folder is None:
            return
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            (self._folder / f"{key}{CHECKPOINT_SUFFIX}").write_bytes(
                gzip.compress(text.encode(), 1)
            )
        except OSError as error:
            raise InputError(
                f"Could not write in {self._folder.parent}: {error.strerror or error}. Check the "
                "free space and permissions."
            ) from error

    def keep_only(self, keys: Collection[str]) -> None:
        """Drop the work of earlier inputs and options."""
        for file in self._folder.glob(f"*{CHECKPOINT_SUFFIX}") if self._folder else ():
            if file.name.removesuffix(CHECKPOINT_SUFFIX) not in keys:
                with suppress(OSError):  # A leftover costs only space.
                    file.unlink()
