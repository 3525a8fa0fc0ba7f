"""What all optimizers share: rates and decays for each weight, counts of updates, and float32 master copies."""

from __future__ import annotations

from _arrays.engine import filled
from mxnet._catalog import Catalog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

    from mxnet.ndarray import NDArray

    # A weight's index, the weight and its gradient.
    Row = tuple[Any, NDArray, NDArray]


class Optimizer:
    """The base class. A subclass defines `update`, and `create_state` if it keeps anything for each weight."""

    # Saved states hold an optimizer's attributes, so their names are part of that format.
    opt_registry: ClassVar[dict[str, type]]

    def __init__(
        self,
        rescale_grad: float = 1.0,
        param_idx2name: dict[Any, str] | None = None,
        wd: float = 0.0,
        clip_gradient: float | None = None,
        learning_rate: float | None = None,
        lr_scheduler: Any = None,
        sym: Any = None,
        begin_num_update: int = 0,
        multi_precision: bool = False,
        param_dict: dict[Any, Any] | None = None,
    ) -> None:
        if learning_rate is not None and getattr(lr_scheduler, "base_lr", learning_rate) != learning_rate:
            # This is easy to do by accident, since some optimizers have a default rate. MXNet prints the same.
            print("learning rate from ``lr_scheduler`` has been overwritten by ``learning_rate`` in optimizer.")
            lr_scheduler.base_lr = learning_rate
        self.lr: Any = 0.01 if learning_rate is None and lr_scheduler is None else learning_rate
        self.lr_scheduler, self.wd = lr_scheduler, wd
        self.rescale_grad, self.clip_gradient, self.multi_precision = rescale_grad, clip_gradient, multi_precision
        self.begin_num_update = self.num_update = begin_num_update
        self._index_update_count: dict[Any, int] = {}
        self._all_index_update_counts = {0: self._index_update_count}
        self.idx2name, self.param_dict = dict(param_idx2name or {}), param_dict or {}
        self.sym_info = () if sym is None else (sym.attr_dict(), sym.list_arguments())
        # MXNet reads these two from saved states. It updates that many weights at once, where it can.
        self.aggregate_num, self.allow_np_array = 0, True
        self.set_lr_mult({})
        self.set_wd_mult({})

    @staticmethod
    def register[T: type](klass: T) -> T:
        """Make the class known to `create` and to Trainer, under its name in lower case."""
        return _catalog.register(klass)

    @staticmethod
    def create_optimizer(name: str, **kwargs: Any) -> Optimizer:
        """The optimizer of that name."""
        return _catalog.create(name, **kwargs)

    @property
    def learning_rate(self) -> float:
        """The present rate, from the schedule if there is one."""
        return self.lr if self.lr_scheduler is None else self.lr_scheduler(self.num_update)

    def set_learning_rate(self, lr: float) -> None:
        if self.lr_scheduler is not None:
            raise UserWarning("the learning rate cannot be set, because the optimizer has an lr_scheduler")
        self.lr = lr

    def set_lr_mult(self, args_lr_mult: dict[Any, float]) -> None:
        """Scale the rate of each weight, given by name or index."""
        self.lr_mult = self._from_symbol("__lr_mult__") | args_lr_mult

    def set_wd_mult(self, args_wd_mult: dict[Any, float]) -> None:
        """Scale the decay of each weight. Names that end in neither `_weight` nor `_gamma` start with none."""
        exempt = {name: 0.0 for name in self.idx2name.values() if not name.endswith(("_weight", "_gamma"))}
        self.wd_mult = exempt | self._from_symbol("__wd_mult__") | args_wd_mult

    def _from_symbol(self, key: str) -> dict[Any, float]:
        attributes, names = self.sym_info or ({}, [])
        return {name: float(attributes[name][key]) for name in names if key in attributes.get(name, ())}

    def create_state(self, index: Any, weight: NDArray) -> Any:
        """What `update` is given as `state` for this weight."""

    def update(self, index: Any, weight: NDArray, grad: NDArray, state: Any) -> None:
        """Change `weight` and `state` in place."""
        raise NotImplementedError(f"{type(self).__name__} must define update")

    def create_state_multi_precision(self, index: Any, weight: NDArray) -> Any:
        """As `create_state`, but with `multi_precision` a float16 weight gets a float32 master copy."""
        if not (self.multi_precision and weight._dtype_name == "float16"):
            return self.create_state(index, weight)
        master = weight.astype("float32")
        return (master, self.create_state(index, master))[:: self._master_order]

    def update_multi_precision(self, index: Any, weight: NDArray, grad: NDArray, state: Any) -> None:
        """As `update`, for a state from `create_state_multi_precision`."""
        if not (self.multi_precision and weight._dtype_name == "float16"):
            return self.update(index, weight, grad, state)
        master, state = state[:: self._master_order]
        self.update(index, master, grad.astype("float32"), state)
        master.astype("float16").copyto(weight)

    # The momentum methods keep the master copy after their state, and the others before it.
    _master_order = 1

    def _set_current_context(self, device_id: int) -> None:
        self._index_update_count = self._all_index_update_counts.setdefault(device_id, {})

    def _update_count(self, index: Any) -> None:
        counts = self._index_update_count
        counts[index] = count = counts.get(index, self.begin_num_update) + 1
        if count > self.num_update:
            self.num_update = count

    def _get_lr(self, index: Any) -> float:
        rate = self.lr if self.lr_scheduler is None else self.lr_scheduler(self.num_update)
        if index in self.param_dict:
            return rate * self.param_dict[index].lr_mult
        return rate * self.lr_mult.get(index, self.lr_mult.get(self.idx2name.get(index), 1.0))

    def _get_wd(self, index: Any) -> float:
        if index in self.param_dict:
            return self.wd * self.param_dict[index].wd_mult
        return self.wd * self.wd_mult.get(index, self.wd_mult.get(self.idx2name.get(index), 1.0))

    def _begin(self, index: Any) -> tuple[float, float, float, float | None]:
        """Count an update, and give the rate, decay, rescale and clip that the core's updates take."""
        self._update_count(index)
        clip = self.clip_gradient
        return self._get_lr(index), self._get_wd(index), self.rescale_grad, clip if clip and clip > 0 else None

    def _update_all(self, rows: list[Row], states: list[Any]) -> None:
        """Update a Trainer's weights."""
        update = self.update_multi_precision if self.multi_precision else self.update
        for row, state in zip(rows, states, strict=True):
            update(*row, state)

    def _begin_all(self, rows: list[Row], exact_class: type) -> list[tuple[float, float, float, float | None]] | None:
        """`_begin` for all of a Trainer's weights, since its calls cost more than the updates of a small network.

        None if `update` has more to do: for a subclass, master copies, sparse arrays or weights that lag behind.
        """
        counts, parameters = self._index_update_count, self.param_dict
        if type(self) is not exact_class or self.multi_precision or "update" in self.__dict__:
            return None
        count = counts.get(rows[0][0]) if rows else None
        if count is None or [0 for index, _, grad in rows if counts.get(index) != count or grad.stype != "default"]:
            return None
        rescale, clip = self._begin(rows[0][0])[2:]
        counts.update({row[0]: count + 1 for row in rows})
        rate, decay, own = self.learning_rate, self.wd, [parameters[row[0]] for row in rows]
        return [(rate * parameter.lr_mult, decay * parameter.wd_mult, rescale, clip) for parameter in own]

    def _update_sparse(self, update: Any, index: Any, weight: Any, grad: Any, state: Any, lazy: bool) -> None:
        """Run a class's dense `update`: if `lazy`, on only the rows that the gradient stores."""
        from mxnet.ndarray.sparse import updates

        updates.update(lambda *arrays: update(self, index, *arrays), weight, grad, state, lazy)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"param_dict": {}}


def zeros_like(weight: NDArray, count: int) -> tuple[NDArray, ...]:
    return tuple(filled(weight, weight.shape, 0) for _ in range(count))


_catalog = Catalog(Optimizer, "optimizer", ValueError)
Optimizer.opt_registry = _catalog.classes
register, create = Optimizer.register, Optimizer.create_optimizer
