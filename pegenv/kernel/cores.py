"""How many threads can really run at once.

The libraries that read a container's quota (joblib, dask) cannot be imported once the main thread has ended.
"""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

CGROUPS, OWN_GROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def usable_cores() -> int:
    """The cores that this process may run on, or fewer if Linux grants it less CPU time than they have."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *_quotas()])


def _quotas() -> Iterator[int]:
    """In cores, of the process's control groups and all above them. A container may show only the top."""
    groups = {Path()}
    with suppress(OSError):
        own = [Path(line.split(":", 2)[2].lstrip("/")) for line in OWN_GROUPS.read_text().splitlines()]
        groups.update(own, *(group.parents for group in own))
    for group in groups:
        version_2 = [CGROUPS / group / "cpu.max"]
        version_1 = [CGROUPS / "cpu" / group / f"cpu.cfs_{part}_us" for part in ("quota", "period")]
        for files in (version_2, version_1):
            with suppress(OSError):
                quota, period = " ".join(file.read_text() for file in files).split()
                if quota not in ("max", "-1"):
                    yield math.ceil(int(quota) / int(period))
