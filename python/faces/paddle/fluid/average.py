"""A running weighted mean on the host."""

from __future__ import annotations

from _arrays.engine import Any


class WeightedAverage:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.numerator: Any = None
        self.denominator: Any = None

    def add(self, value: Any, weight: Any) -> None:
        if not all(isinstance(each, (int, float)) or hasattr(each, "dtype") for each in (value, weight)):
            raise ValueError("the value and the weight must be numbers or arrays")
        if self.numerator is None:
            self.numerator = self.denominator = 0
        self.numerator, self.denominator = self.numerator + value * weight, self.denominator + weight

    def eval(self) -> Any:
        if self.numerator is None:
            raise ValueError("nothing has been added to this average")
        return self.numerator / self.denominator
