"""Where jobs run: in worker processes, either on this machine or on a Dask cluster's workers."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Any, Protocol, Self, TypeVar

from rts.content.objects import SceneSource
from rts.lab.batch import data_files
from rts.lab.batch.data_files import DataFiles
from rts.lab.batch.jobs import BatchError, Bundle, Job, Result
from rts.lab.batch.worker_process import WorkerProcess

T = TypeVar("T")
FutureT = TypeVar("FutureT", bound="_Future")
BundleRequest = tuple[SceneSource, int, Mapping[str, object]]  # a scene, a seed and overrides
Played = tuple[Job, Result, bytes | None]

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 120
_POLL = 1.0

_log = logging.getLogger(__name__)


class _Future(Protocol):
    """What the futures of Dask and of the standard library have in common."""

    def add_done_callback(self, callback: Callable[[Self], object], /) -> object: ...


def _as_completed(futures: Sequence[FutureT], while_waiting: Callable[[], None] | None = None) -> Iterator[FutureT]:
    """Yield futures as they finish. It waits in short spells, because on Windows Ctrl-C cannot end a long one."""
    finished: queue.SimpleQueue[FutureT] = queue.SimpleQueue()
    for future in futures:
        future.add_done_callback(finished.put)
    left = len(futures)
    while left:
        try:
            future = finished.get(timeout=_POLL)
        except queue.Empty:
            if while_waiting:
                while_waiting()
        else:
            left -= 1
            yield future


class LocalPool:
    def __init__(self, workers: int) -> None:
        self._all = [WorkerProcess() for _ in range(workers)]
        self._free: queue.SimpleQueue[WorkerProcess] = queue.SimpleQueue()
        for process in self._all:
            self._free.put(process)
        self._threads = ThreadPoolExecutor(workers)

    def bundle(self, requests: Sequence[BundleRequest]) -> Iterator[Bundle]:
        return self._threads.map(lambda request: self._borrowing(lambda process: process.bundle(*request)), requests)

    def play(self, jobs: Sequence[Job]) -> Iterator[Played]:
        """Yield the results as they come."""

        def play(job: Job) -> Played:
            return job, *self._borrowing(lambda process: process.play(job))

        for future in _as_completed([self._threads.submit(play, job) for job in jobs]):
            yield future.result()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._all:
            process.close()
        self._threads.shutdown()

    def _borrowing(self, work: Callable[[WorkerProcess], T]) -> T:
        process = self._free.get()
        try:
            return work(process)
        finally:
            self._free.put(process)


class ClusterPool:
    """Dask itself runs a job again when its worker is lost. A bot cannot cause that, as it runs in a child process."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise BatchError('a cluster needs Dask; install it with `pip install "dask[distributed]"`') from None
        self._address = address
        self._futures: dict[Any, Job] = {}
        self._data_files: dict[object, Any] = {}
        try:
            self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BatchError(f"cannot use the cluster at {address}: {error}") from None

    def play(self, jobs: Sequence[Job]) -> Iterator[Played]:
        from distributed import KilledWorker

        # A bundle is sent once, as a task of its own, which Dask can repeat if the worker that held it is lost.
        distinct = {job.bundle.digest: job.bundle for job in jobs}
        sent = {
            digest: (self._client.submit(Bundle, bundle.text), self._send_data_files(bundle))
            for digest, bundle in distinct.items()
        }
        futures = self._futures
        for job in jobs:
            terms = job.seed, job.contenders, job.seconds, job.think_limit, job.records
            futures[
                self._client.submit(play_on_worker, self._client.id, *sent[job.bundle.digest], *terms, pure=False)
            ] = job
        for future in _as_completed(list(futures), self._require_workers):
            try:
                result, replay = future.result()
            except ImportError as error:
                raise BatchError(f"a worker cannot play: {error}; install rts-sandbox on every one") from None
            except (KilledWorker, OSError, CancelledError) as error:
                raise BatchError(f"the cluster failed: {error!r}; run the same command again to go on") from None
            yield futures.pop(future), result, replay

    def _send_data_files(self, bundle: Bundle) -> Any:
        """They are read and sent once for all the bundles that have the same ones."""
        files = data_files.files_for(bundle)
        key = tuple(files.items())
        if key not in self._data_files:
            gathered = data_files.gathered(bundle, files)
            self._data_files[key] = self._client.submit(DataFiles, gathered.folders, gathered.digests, gathered.pack)
        return self._data_files[key]

    def _require_workers(self) -> None:
        """If the cluster has no workers, say so, and wait a while for one."""
        advice = "the finished games are kept, and the same command goes on from here"
        try:
            if self._client.nthreads():
                return
            _log.warning(
                "The cluster at %s has no workers. Waiting up to %d s for one.", self._address, _WORKER_SECONDS
            )
            deadline = time.monotonic() + _WORKER_SECONDS
            while not self._client.nthreads():
                if time.monotonic() > deadline:
                    raise BatchError(f"the cluster at {self._address} has no workers; {advice}")
                time.sleep(_POLL)
        except (OSError, CancelledError, RuntimeError) as error:
            raise BatchError(f"the cluster failed: {error!r}; {advice}") from None

    def close(self) -> None:
        """Dask cannot cancel a job that has begun, so the workers are told to end those."""
        if self._futures and self._client.status == "running":
            with suppress(OSError, CancelledError):
                self._client.cancel(list(self._futures))
                self._client.run(stop_on_worker, self._client.id, on_error="ignore")
        self._client.close()


# On a worker: the processes that are free, and those in use with the client that each is playing for.
_free: list[WorkerProcess] = []
_busy: dict[WorkerProcess, str] = {}
_lock = threading.Lock()


def play_on_worker(
    client: str,
    bundle: Bundle,
    files: DataFiles,
    seed: int,
    contenders: tuple[str, ...],
    seconds: float,
    think_limit: float,
    records: bool,
) -> tuple[Result, bytes | None]:
    """A worker keeps its processes from job to job. They end when it does."""
    with _lock:
        process = _free.pop() if _free else WorkerProcess()
        _busy[process] = client
    try:
        job = Job(bundle, seed, contenders, seconds, think_limit, records)
        if files.are_here():
            return process.play(job)
        result, replay = process.play(replace(job, bundle=files.moved(bundle)))
        return files.moved_back(result), replay
    finally:
        with _lock:
            if _busy.pop(process, None):
                _free.append(process)


def stop_on_worker(client: str) -> None:
    with _lock:
        for process in [process for process, user in _busy.items() if user == client]:
            del _busy[process]
            process.close()
