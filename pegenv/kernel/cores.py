"""How many threads can really run at once."""

import os


def usable_cores() -> int:
    """The cores that this process may run on, or fewer if its container grants it less CPU time."""
    try:
        from joblib import cpu_count  # Only now, since it is slow to import.
    except RuntimeError:  # It cannot be imported once the main thread has ended.
        return os.cpu_count() or 1
    return cpu_count()
