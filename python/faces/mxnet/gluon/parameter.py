"""A network's weights: their shapes, first values, copies on each context, and gradients."""

from __future__ import annotations

from _arrays.engine import filled, ops
from _arrays.scalars import float32
from _gradbook_unsupported import missing
from mxnet import initializer
from mxnet._dialects import as_array, current_dialect, overwrite
from mxnet.base import MXNetError
from mxnet.context import Context, cpu, current_context
from mxnet.ndarray.functions import zeros
from mxnet.util import is_np_array, is_np_shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mxnet.ndarray import NDArray


class DeferredInitializationError(MXNetError):
    """A parameter was used before the first forward pass had settled its shape."""


def _contexts(ctx: Any) -> list[Context]:
    return [current_context()] if ctx is None else [ctx] if isinstance(ctx, Context) else list(ctx)


def is_known(shape: tuple[int, ...] | None) -> bool:
    return shape is not None and all(size > 0 for size in shape)


class Parameter:
    """An array to train. Sizes of 0 or -1 are unknown: with `allow_deferred_init`, the first input settles them."""

    _var: Any = None

    def __init__(
        self,
        name: str,
        grad_req: str = "write",
        shape: Any = None,
        dtype: Any = float32,
        lr_mult: float = 1.0,
        wd_mult: float = 1.0,
        init: Any = None,
        allow_deferred_init: bool = False,
        differentiable: bool = True,
        stype: str = "default",
        grad_stype: str = "default",
    ) -> None:
        for storage in (stype, grad_stype):
            if storage not in ("default", "row_sparse", "csr"):
                raise AssertionError(f"Parameter {name!r}: there is no storage type {storage!r}")
        self.name, self.lr_mult, self.wd_mult, self.init = name, lr_mult, wd_mult, init
        self._shape = None if shape is None else (shape,) if isinstance(shape, int) else tuple(shape)
        self._dtype, self._stype, self._grad_stype = dtype, stype, grad_stype
        self._allow_deferred_init, self._differentiable = allow_deferred_init, differentiable
        self._ctx_list: list[Context] = []
        # By device code, in the order of `_ctx_list`. Both are empty until the parameter has values.
        self._copies: dict[int, NDArray] = {}
        self._grads: dict[int, NDArray] = {}
        # What to call with a new array to fill it, while the parameter waits for its shape.
        self._deferred_init: Any = None
        self._grad_req = "null"
        self.grad_req = grad_req

    def __repr__(self) -> str:
        return f"Parameter {self.name} (shape={self.shape}, dtype={self.dtype})"

    @property
    def grad_req(self) -> str:
        """What a backward pass does with the gradient: `write`, `add` or `null`."""
        return self._grad_req

    @grad_req.setter
    def grad_req(self, request: str) -> None:
        if request not in ("write", "add", "null"):
            raise AssertionError(f"grad_req must be 'write', 'add' or 'null', not {request!r}")
        if self._differentiable and request != self._grad_req:
            self._grad_req = request
            self._attach_grads()

    @property
    def dtype(self) -> Any:
        return self._dtype

    @dtype.setter
    def dtype(self, dtype: Any) -> None:
        self.cast(dtype)

    @property
    def shape(self) -> Any:
        """Unknown sizes read as -1 in NumPy mode, and otherwise as 0. Setting it may only fill them in."""
        if self._shape is None:
            return None
        unknown = -1 if is_np_shape() else 0
        return tuple(size if size > 0 else unknown for size in self._shape)

    @shape.setter
    def shape(self, shape: Any) -> None:
        if not self._accepts(shape):
            raise AssertionError(f"Parameter {self.name!r} has shape {self.shape}, which {tuple(shape)} does not fit")
        self._shape = tuple(shape) if self._shape is None else tuple(map(max, self._shape, shape))

    def _accepts(self, shape: tuple[int, ...]) -> bool:
        if self._shape is None:
            return True
        return len(shape) == len(self._shape) and all(
            old == new or min(old, new) <= 0 for old, new in zip(self._shape, shape, strict=True)
        )

    def initialize(
        self, init: Any = None, ctx: Any = None, default_init: Any = None, force_reinit: bool = False
    ) -> None:
        """Give it values on each context: by `init`, or else its own initializer, or else `default_init`."""
        if self._copies and not force_reinit:
            import warnings

            message = f"Parameter {self.name!r} is already initialized; pass force_reinit=True to do it again"
            return warnings.warn(message, stacklevel=2)
        if not (is_known(self._shape) or self._allow_deferred_init):
            raise ValueError(f"Parameter {self.name!r} cannot be initialized, because its shape is {self.shape}")
        default = default_init if callable(default_init) else initializer.create(default_init or "uniform")
        own = init or self.init or (default if isinstance(default, initializer.Initializer) else None)
        if not isinstance(default, initializer.Initializer) and own is not None:
            default = initializer.Initializer()
        self._deferred_init = _Filling(default, initializer.InitDesc(self.name, {"__init__": own}))
        self._ctx_list, self._copies, self._grads = _contexts(ctx), {}, {}
        if is_known(self._shape):
            self._finish_deferred_init()

    def _finish_deferred_init(self) -> None:
        if self._deferred_init is None:
            return
        if not is_known(self._shape):
            raise DeferredInitializationError(
                f"Parameter {self.name!r} has shape {self.shape}, and the input does not settle it; give all its sizes"
            )
        from mxnet import autograd

        values = ops.full(self._shape, 0, self._dtype, cpu(), dialect=current_dialect())
        with autograd.pause():
            self._deferred_init(values)
        self._place(values, self._ctx_list)

    def _place(self, values: NDArray, contexts: list[Context], dialect: Any = None) -> None:
        """Replace the copies with new ones of `values`."""
        dialect = dialect or values._dialect
        self._copies = {ctx._device: as_array(values, dialect, self._dtype, ctx) for ctx in contexts}
        self._ctx_list, self._deferred_init = contexts, None
        self._attach_grads()

    def _attach_grads(self) -> None:
        self._grads = {}
        for device, array in self._copies.items():
            if self._grad_req == "null" or not array._dtype_name.startswith("float"):
                array._attach_grad(array, "null")
            else:
                is_dense = self._grad_stype == "default"
                self._grads[device] = (
                    filled(array, array.shape, 0)
                    if is_dense
                    else zeros(array.shape, array, array.dtype, self._grad_stype)
                )
                array._attach_grad(self._grads[device], self._grad_req)

    def _load_init(self, data: NDArray, ctx: Any, cast_dtype: bool = False, dtype_source: str = "current") -> None:
        """Take saved values, which the caller has checked. A parameter with no values is initialized on `ctx`."""
        self.shape = data.shape
        if cast_dtype and dtype_source == "saved":
            self.cast(data.dtype)
        if self._copies:
            self.set_data(data)
        else:
            self._place(data, self._ctx_list or _contexts(cpu() if ctx is None else ctx), current_dialect())

    def _absence(self, ctx: Context | None = None) -> Exception:
        """Why there are no values to give."""
        if self._copies:
            return RuntimeError(f"Parameter {self.name!r} is on {self._ctx_list}, not on {ctx}")
        if self._deferred_init is not None:
            return DeferredInitializationError(
                f"Parameter {self.name!r} has no values until the first forward pass settles its shape; "
                "pass a batch through the network first, or give the layer in_units or in_channels"
            )
        return RuntimeError(f"Parameter {self.name!r} has not been initialized; call the network's initialize() first")

    def data(self, ctx: Context | None = None) -> NDArray:
        """The copy on `ctx`. With none given, the only copy, or else the one on the current context."""
        copies = self._copies
        if ctx is None:
            if len(copies) == 1:
                (only,) = copies.values()
                return only
            ctx = current_context()
        if ctx._device not in copies:
            raise self._absence(ctx)
        return copies[ctx._device]

    def list_data(self) -> list[NDArray]:
        """The copy on each context."""
        if not self._copies:
            raise self._absence()
        return list(self._copies.values())

    def row_sparse_data(self, row_id: NDArray) -> NDArray:
        """Only these rows of the copy on their context. The copy itself is dense, whatever its `stype`."""
        return self._retained(self.data(row_id.context), row_id)

    def list_row_sparse_data(self, row_id: NDArray) -> list[NDArray]:
        return [self._retained(array, row_id) for array in self.list_data()]

    def _retained(self, array: NDArray, row_id: NDArray) -> NDArray:
        from mxnet.ndarray.sparse.arrays import retained

        if self._stype != "row_sparse":
            raise RuntimeError(f"Parameter {self.name!r} has the stype {self._stype!r}; use data()")
        return retained(array, row_id)

    def grad(self, ctx: Context | None = None) -> NDArray:
        """The gradient of `data(ctx)`."""
        device = self.data(ctx)._device
        if not self._grads:
            raise RuntimeError(f"Parameter {self.name!r} has no gradient: it is not a float, or its grad_req is 'null'")
        return self._grads[device]

    def list_grad(self) -> list[NDArray]:
        """The gradient on each context."""
        return [self.grad(ctx) for ctx in self.list_ctx()]

    def list_ctx(self) -> list[Context]:
        """The contexts that it has been initialized on."""
        if not self._ctx_list:
            raise self._absence()
        return self._ctx_list

    def set_data(self, data: Any) -> None:
        """Write to every copy."""
        if not self._ctx_list:
            raise AssertionError(str(self._absence()))
        self.shape = data.shape
        if not self._copies:
            self._place(data, self._ctx_list, current_dialect())
        for array in self._copies.values():
            overwrite(array, data)

    def zero_grad(self) -> None:
        """Set the gradient to zero on every context."""
        for grad in self._grads.values():
            overwrite(grad, 0)

    def _reduce(self) -> NDArray:
        """The average of the copies, on the CPU."""
        first, *others = (as_array(array, array._dialect, ctx=cpu()) for array in self.list_data())
        # Written so that equal copies give exactly their value.
        return first + sum(other - first for other in others) / (len(others) + 1) if others else first

    def reset_ctx(self, ctx: Any) -> None:
        """Move to other contexts."""
        if not self._ctx_list:
            raise ValueError(str(self._absence()))
        if self._copies:
            self._place(self._reduce(), _contexts(ctx))
        self._ctx_list = _contexts(ctx)

    def cast(self, dtype: Any) -> None:
        """Change the dtype of the values and gradients."""
        self._copies = {device: as_array(array, array._dialect, dtype) for device, array in self._copies.items()}
        self._dtype, old = dtype, self._grads
        self._attach_grads()
        for device in old.keys() & self._grads.keys():
            overwrite(self._grads[device], old[device])

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A copied or unpickled array has lost the tie to its gradient.
        self.__dict__.update(state)
        self._attach_grads()

    def var(self) -> Any:
        """The variable that stands for it in graphs."""
        from mxnet import symbol

        init = initializer.create(self.init) if isinstance(self.init, str) else self.init
        try:
            described = init.dumps()
        except (AttributeError, TypeError):
            # No initializer, or one that holds arrays.
            described = None
        new = symbol.var(self.name, None, self.shape, self.lr_mult, self.wd_mult, self.dtype, described, self._stype)
        # One node for all uses, which follows the parameter as its shape becomes known.
        if self._var is None:
            self._var = new
        self._var._set_attr(**new._only_entry()[0].attrs)
        return self._var.as_np_ndarray() if is_np_array() else self._var


class _Filling:
    """An initializer bound to a parameter's name. Unlike a closure, it can be pickled."""

    def __init__(self, init: Any, description: initializer.InitDesc) -> None:
        self.init, self.description = init, description

    def __call__(self, values: NDArray) -> None:
        self.init(self.description, values)


class Constant(Parameter):
    """A parameter that holds `value` and is never trained."""

    def __init__(self, name: str, value: Any) -> None:
        is_mxnet_array = getattr(value, "_device", -1) >= 0
        self.value = value if is_mxnet_array else as_array(value, current_dialect(), "float32")
        init = initializer.Constant(self.value)
        super().__init__(name, "null", self.value.shape, self.value.dtype, init=init, differentiable=False)

    def __repr__(self) -> str:
        return f"Constant {self.name} (shape={self.shape}, dtype={self.dtype})"


def __getattr__(name: str) -> Any:
    if name != "ParameterDict":
        raise missing(__name__, name)
    from mxnet.gluon.parameter_dict import ParameterDict

    return ParameterDict
