"""Paths of straight and curved pieces."""

from typing import Any

from _gradbook_unsupported import Subset, missing_from

from ._data import floats, numbers

__getattr__ = missing_from(__name__)


class Path(Subset):
    STOP, MOVETO, LINETO, CURVE3, CURVE4, CLOSEPOLY = 0, 1, 2, 3, 4, 79

    def __init__(self, vertices: Any, codes: Any = None, *, closed: bool = False) -> None:
        self.vertices = floats(vertices)
        if self.vertices.ndim != 2 or self.vertices.shape[1] != 2:
            raise ValueError(f"vertices must have shape (N, 2), not {self.vertices.shape}")
        if codes is None and closed and len(self) > 1:
            codes = [self.MOVETO, *[self.LINETO] * (len(self) - 2), self.CLOSEPOLY]
        self.codes = None if codes is None else numbers(codes, "uint8")
        if self.codes is not None and self.codes.shape != (len(self),):
            raise ValueError(f"a path has {len(self)} vertices but codes of shape {self.codes.shape}")

    def __len__(self) -> int:
        return len(self.vertices)
