"""How a parameter is named, initialized and trained."""

from __future__ import annotations

from _arrays.engine import Any

from .initializer import Initializer
from .regularizer import WeightDecayRegularizer


class ParamAttr:
    def __init__(
        self,
        name: str | None = None,
        initializer: Initializer | None = None,
        learning_rate: float = 1.0,
        regularizer: WeightDecayRegularizer | None = None,
        trainable: bool = True,
        do_model_average: bool = True,
        gradient_clip: Any = None,
    ) -> None:
        if name == "":
            raise ValueError("the name of a ParamAttr cannot be empty")
        if not isinstance(name, str | None) or not isinstance(learning_rate, (int, float)):
            raise TypeError("a ParamAttr's name must be a string, and its learning_rate a number")
        self.name, self.initializer, self.learning_rate, self.regularizer = (
            name,
            initializer,
            learning_rate,
            regularizer,
        )
        self.trainable, self.do_model_average, self.gradient_clip = trainable, do_model_average, gradient_clip

    @staticmethod
    def _to_attr(arg: Any) -> Any:
        """From a name, an initializer, a regularizer, or a bool that says whether there is a parameter at all."""
        if arg is None or arg is True:
            return ParamAttr()
        if arg is False or isinstance(arg, ParamAttr):
            return arg
        if isinstance(arg, (list, tuple)):
            return [ParamAttr._to_attr(each) for each in arg]
        for keyword, kind in (("name", str), ("initializer", Initializer), ("regularizer", WeightDecayRegularizer)):
            if isinstance(arg, kind):
                return ParamAttr(**{keyword: arg})  # type: ignore[arg-type]
        raise TypeError(f"cannot make a ParamAttr of {type(arg).__name__}")


class WeightNormParamAttr(ParamAttr):
    """The weight is a direction `_v` times a length `_g`, which has one value for each position on `dim`."""

    def __init__(self, dim: int | None = None, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.dim = dim
