"""Collectives over the processes that mpirun started, in native builds only.

Each waits for every rank, and raises RuntimeError on all of them unless they made the same call with as many bytes
and the same `subject`.
"""

def join() -> tuple[int, int]:
    """Load and start Open MPI, once. Gives this process's rank and the number of ranks."""

def barrier() -> None: ...
def broadcast(data: bytes, subject: int) -> bytes:
    """The bytes of rank 0."""

def add_up(data: bytes, dtype: str, subject: int) -> bytes:
    """The sum of every rank's float32, float64 or int64 elements."""
