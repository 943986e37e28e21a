"""Running a job over batches, here or on a Dask cluster, and going on after an interruption."""

import hashlib
import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from multiprocessing import get_context, parent_process
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import srsly

from ..errors import MetaphorError, needs_extra
from ..storage.files import written_whole

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_WAIT_SECONDS = 30
_GO_ON = "Once the cluster is up, run the command again: it goes on from where it was."


class Checkpoints:
    """Finished batches' results, filed under a hash of the batch and the job's settings.

    So a changed input or setting finds nothing stale. Both must suit MessagePack.
    """

    def __init__(self, folder: Path, settings: str) -> None:
        self._folder = folder
        self._settings = settings
        self._seen: set[str] = set()
        self.reused = 0  # Of an earlier run's batches.

    def path(self, batch: Any) -> Path:
        digest = hashlib.sha256(srsly.msgpack_dumps([self._settings, batch])).hexdigest()
        return self._folder / f"{digest}.msgpack"

    def load(self, path: Path) -> Any | None:
        try:
            result = srsly.msgpack_loads(path.read_bytes())
        except (FileNotFoundError, ValueError):  # A power cut can leave a file empty.
            return None
        self.reused += path.name not in self._seen
        self._seen.add(path.name)
        return result

    def save(self, path: Path, result: Any) -> Any:
        self._seen.add(path.name)
        with written_whole(path) as draft:
            draft.write_bytes(srsly.msgpack_dumps(result))
        return result


class _Runner(NamedTuple, Generic[Batch, Result]):
    # Starts on a batch, and gives a function that waits for the result.
    start: Callable[[Batch], Callable[[], Result]]
    # How many batches may be under way while the oldest is awaited.
    room: Callable[[], int]


def map_batches(
    job: Callable[[Batch], Result],
    batches: Iterable[Batch],
    *,
    processes: int = 1,
    scheduler: str | None = None,
    checkpoints: Checkpoints | None = None,
) -> Generator[Result, None, None]:
    """`map(job, batches)`, in order and in bounded memory. To run elsewhere, `job` must pickle."""
    with _cluster(job, scheduler) if scheduler else _this_machine(job, processes) as runner:
        waiting: deque[Callable[[], Result]] = deque()
        for batch in batches:
            waiting.append(_start(runner, batch, checkpoints))
            while len(waiting) > runner.room():
                yield waiting.popleft()()
        while waiting:
            yield waiting.popleft()()


def _start(
    runner: _Runner[Batch, Result], batch: Batch, checkpoints: Checkpoints | None
) -> Callable[[], Result]:
    if checkpoints is None:
        return runner.start(batch)
    path = checkpoints.path(batch)
    if (stored := checkpoints.load(path)) is not None:
        return lambda: stored
    finish = runner.start(batch)
    return lambda: checkpoints.save(path, finish())


@contextmanager
def _this_machine(
    job: Callable[[Batch], Result], processes: int
) -> Iterator[_Runner[Batch, Result]]:
    if processes == 1:
        yield _Runner(start=lambda batch: partial(job, batch), room=lambda: 0)
        return
    # A forked child would inherit the parent's BLAS threads in whatever state they were.
    pool = ProcessPoolExecutor(processes, get_context("spawn"), initializer=_end_with_parent)
    try:
        yield _Runner(
            start=lambda batch: pool.submit(job, batch).result, room=lambda: 2 * processes
        )
    except BrokenProcessPool as error:
        raise MetaphorError(
            "A worker process was killed, perhaps for want of memory. Run the command again, on "
            "fewer cores if need be: it goes on from where it was."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _end_with_parent() -> None:
    """A worker whose parent is killed would otherwise wait for work for ever."""

    def watch(parent: Any) -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, args=[parent_process()], daemon=True).start()


@contextmanager
def _cluster(job: Callable[[Batch], Result], address: str) -> Iterator[_Runner[Batch, Result]]:
    """The scheduler itself gives a lost worker's batches to the others."""
    with needs_extra("cluster"):
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError
        from distributed.comm import CommClosedError

    try:
        client = Client(address, timeout=_WAIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MetaphorError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        except TimeoutError as error:
            raise MetaphorError(
                f"The scheduler has no workers. Start some with `dask worker {address}`."
            ) from error
        try:
            yield _Runner(
                # Inside a partial, Dask does not search the batch for tasks of its own.
                start=lambda batch: client.submit(partial(job, batch), pure=False).result,
                room=lambda: 2 * sum(client.nthreads().values()),
            )
        except (KilledWorker, FutureCancelledError) as error:
            raise MetaphorError(f"The cluster gave up: {error}. {_GO_ON}") from error
        except Exception as error:
            # Without its scheduler, a client fails in many ways, depending on the call.
            if client.status == "running" and not isinstance(error, CommClosedError):
                raise
            raise MetaphorError(f"The scheduler at {address} was lost. {_GO_ON}") from error
