"""Running a function over many inputs, here or on a Dask cluster."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError
from importlib.metadata import version
from typing import Any, TypeVar

from pegenv.support.errors import UserError, require_extra

Job = TypeVar("Job")
Result = TypeVar("Result")

CONNECT_SECONDS = 10
RELEASE = version("pegenv")
# A lost scheduler, an agent that cannot be pickled, or one whose module the cluster lacks.
CLUSTER_FAULTS = (CancelledError, OSError, TypeError, RuntimeError, ImportError)


def run_jobs(
    address: str | None, function: Callable[[Job], Result], jobs: Mapping[str, Job]
) -> Iterator[tuple[str, Result]]:
    """Yield each job's key and result once, as they finish. Dask gives a dead worker's jobs to another."""
    if address is None or not jobs:
        yield from ((key, function(job)) for key, job in jobs.items())
        return
    distributed = require_extra("distributed", "cluster")
    with _connect(distributed, address) as client:
        try:
            keys = {client.submit(_run, RELEASE, function, job, pure=False): key for key, job in jobs.items()}
            for future, result in distributed.as_completed(keys, client.loop, with_results=True):
                if isinstance(result, CancelledError):  # Dask hands this back instead of raising it.
                    raise result
                yield keys.pop(future), result
                future.release()
        except (distributed.KilledWorker, *CLUSTER_FAULTS) as error:
            raise UserError(f"the cluster at {address} failed: {type(error).__name__}: {error}") from error


def _connect(distributed: Any, address: str) -> Any:
    if not address.strip():  # Dask would take this as a wish for its default.
        raise UserError("the scheduler's address is empty; write it as tcp://HOST:PORT")
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"cannot reach a Dask scheduler at {address!r}: {error}") from error


def _run(release: str, function: Callable[[Job], Result], job: Job) -> Result:
    if release != version("pegenv"):
        raise UserError(f"a worker has pegenv {version('pegenv')} and this is {release}; install the same")
    return function(job)
