"""The processes of one `mpirun`, and the arrays that pass between them."""

from __future__ import annotations

import os
import sys
from binascii import crc32

import _gradbook
from _arrays.engine import NP
from mxnet.base import MXNetError
from mxnet.kvstore.arrays import assign, densified

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The dtype in which MPI sums each. The rest are summed as int64.
_SUMMED_AS = {"float16": "float32", "float32": "float32", "float64": "float64"}


def _mpi(name: str, *arguments: Any) -> Any:
    import _gradbook_mpi

    # A worker that is ended for another's fault should already have said what it had to say.
    sys.stdout.flush()
    try:
        return getattr(_gradbook_mpi, name)(*arguments)
    except RuntimeError as error:
        raise MXNetError(f"dist_sync: {error}") from None


def join() -> tuple[int, int]:
    """This worker's rank and the number of workers. A process that no launcher started is the only one."""
    if "OMPI_COMM_WORLD_SIZE" in os.environ or "PMIX_RANK" in os.environ:
        return _mpi("join")
    # Workers of another launcher would each train alone, and never know.
    if any(os.environ.get(count, "1") != "1" for count in ("DMLC_NUM_WORKER", "PMI_SIZE")):
        raise MXNetError("dist_sync: start the workers with Open MPI: mpirun -n 2 gradbook run train.py")
    return 0, 1


def barrier() -> None:
    _mpi("barrier")


def _exchange(keys: list[Any], arrays: list[Any], sums: bool) -> None:
    """One message for each dtype, since a message costs far more than a small array does."""
    dense = [densified(array)._alias(NP, False) for array in arrays]
    subject = crc32(repr((keys, [(array.shape, array._dtype_name) for array in dense])).encode())
    groups: dict[str, list[tuple[Any, Any]]] = {}
    for array, values in zip(arrays, dense, strict=True):
        dtype = _SUMMED_AS.get(values._dtype_name, "int64") if sums else values._dtype_name
        groups.setdefault(dtype, []).append((array, values._converted(NP, dtype, values)))
    for dtype, group in groups.items():
        pieces = [values.tobytes() for _, values in group]
        sent = b"".join(pieces)
        received = _mpi("add_up", sent, dtype, subject) if sums else _mpi("broadcast", sent, subject)
        start = 0
        for (array, values), piece in zip(group, pieces, strict=True):
            assign(array, _gradbook.from_bytes(NP, received[start : start + len(piece)], dtype, values.shape, values))
            start += len(piece)


def add_up(keys: list[Any], arrays: list[Any]) -> None:
    """Replace each array by its sum over all workers, who must give the same `keys`."""
    _exchange(keys, arrays, True)


def broadcast(keys: list[Any], arrays: list[Any]) -> None:
    """Replace each array by that of worker 0."""
    _exchange(keys, arrays, False)
