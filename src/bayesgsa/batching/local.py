"""Run contrasts on this machine's cores."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor
from pickle import PicklingError

from joblib import Parallel, cpu_count, delayed

from bayesgsa.batching.work import Analysis, Outcome, Task, run_contrast
from bayesgsa.core.allocator import keep_freed_memory
from bayesgsa.core.errors import InputError

_WATCH_SECONDS = 0.2


def run_locally(
    cores: int | None, analysis: Analysis, tasks: Sequence[Task]
) -> Generator[Outcome, None, None]:
    """Yield each outcome as it finishes. Processes share a large matrix through a memory map."""
    parallel = Parallel(
        min(cores or cpu_count(), len(tasks)),
        return_as="generator_unordered",
        batch_size=1,
        initializer=_start_worker,
        initargs=(os.getpid(),),
    )
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*adjusting the input task iterator")
            yield from parallel(
                delayed(run_contrast)(task.name, task.keywords, analysis, **task.inputs)
                for task in tasks
            )
    except BrokenExecutor:
        raise InputError(
            "A worker process was killed, most often for lack of memory. Use fewer --threads."
        ) from None
    except PicklingError as error:
        raise InputError(
            "Could not pass the inputs to the worker processes, most often for lack of temporary "
            "space. Set JOBLIB_TEMP_FOLDER to a folder with room, or use --threads 1."
        ) from error


def _start_worker(parent: int) -> None:
    keep_freed_memory()
    # Ctrl-C reaches every process, and only the parent should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers, but the system then gives them another."""
    while os.getppid() == parent:
        time.sleep(_WATCH_SECONDS)
    os._exit(1)
