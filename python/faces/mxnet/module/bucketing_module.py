"""`BucketingModule`: a symbol for each kind of batch, such as each length of sequence, on one set of parameters."""

from __future__ import annotations

import logging
import os

from _arrays.engine import Any
from mxnet import model, ndarray, symbol
from mxnet.module.base_module import DEFAULT_INITIALIZER, DEFAULT_OPTIONS, BaseModule
from mxnet.module.module import Module
from mxnet.name import NameManager

# What the current bucket's module does.
_FORWARDED = """
    backward data_shapes get_input_grads get_outputs get_states label_shapes output_shapes set_states update
    update_metric
""".split()


class BucketingModule(BaseModule):
    """`sym_gen(key)` gives a symbol, its data names and its label names. The default key's has every parameter."""

    def __init__(
        self,
        sym_gen: Any,
        default_bucket_key: Any = None,
        logger: Any = logging,
        context: Any = None,
        work_load_list: Any = None,
        fixed_param_names: Any = None,
        state_names: Any = None,
        group2ctxs: Any = None,
        compression_params: Any = None,
    ) -> None:
        super().__init__(logger)
        if default_bucket_key is None:
            raise AssertionError("BucketingModule: give default_bucket_key")
        self._sym_gen, self._default_bucket_key = sym_gen, default_bucket_key
        self._options = logger, context, work_load_list, fixed_param_names, state_names, group2ctxs, compression_params
        self._default = self._curr_module = self._generate(default_bucket_key)
        self._buckets = {default_bucket_key: self._default}
        self._monitors: list[Any] = []

    def _generate(self, key: Any) -> Module:
        # Automatic names start again, so that every bucket's parameters get the same ones.
        with NameManager():
            graph, data_names, label_names = self._sym_gen(key)
            return Module(graph, data_names, label_names, *self._options)

    def __getattr__(self, name: str) -> Any:
        if name in _FORWARDED or name in ("data_names", "output_names", "_optimizer"):
            return getattr(self._curr_module, name)
        raise AttributeError(f"BucketingModule has no attribute {name!r}")

    @property
    def symbol(self) -> Any:
        return self._curr_module.symbol

    def bind(
        self,
        data_shapes: Any,
        label_shapes: Any = None,
        for_training: bool = True,
        inputs_need_grad: bool = False,
        force_rebind: bool = False,
        shared_module: None = None,
        grad_req: Any = "write",
    ) -> None:
        """Bind the default bucket. The others are bound when they are first used."""
        if shared_module is not None:
            raise AssertionError("a BucketingModule cannot share another module's parameters")
        self._default.bind(data_shapes, label_shapes, for_training, inputs_need_grad, force_rebind, None, grad_req)
        if force_rebind or not self.binded:
            self.binded, self.for_training, self.inputs_need_grad = True, for_training, inputs_need_grad
            self._grad_req, self._curr_module = grad_req, self._default
            self._buckets = {self._default_bucket_key: self._default}

    def switch_bucket(self, bucket_key: Any, data_shapes: Any, label_shapes: Any = None) -> None:
        self._require(params=False)
        if bucket_key not in self._buckets:
            module = self._generate(bucket_key)
            if extra := set(module._param_names) - set(self._default._param_names):
                raise ValueError(f"bucket {bucket_key!r} has the parameter {min(extra)!r}, which the default one lacks")
            flags = self.for_training, self.inputs_need_grad, False
            module.bind(data_shapes, label_shapes, *flags, self._default, self._grad_req)
            for monitor in self._monitors:
                module.install_monitor(monitor)
            self._buckets[bucket_key] = module
        self._curr_module = self._buckets[bucket_key]

    def forward(self, data_batch: Any, is_train: bool | None = None) -> None:
        """Run a batch on the bucket of its `bucket_key`, which its `provide_data` and `provide_label` describe."""
        self._require()
        self.switch_bucket(data_batch.bucket_key, data_batch.provide_data, data_batch.provide_label)
        self._curr_module.forward(data_batch, is_train)

    def init_params(self, initializer: Any = DEFAULT_INITIALIZER, *args: Any, **kwargs: Any) -> None:
        """The arguments are those of Module's."""
        self._default.init_params(initializer, *args, **kwargs)
        self.params_initialized = True

    def get_params(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return self._default.get_params()

    def init_optimizer(
        self,
        kvstore: Any = "local",
        optimizer: Any = "sgd",
        optimizer_params: Any = DEFAULT_OPTIONS,
        force_init: bool = False,
    ) -> None:
        self._default.init_optimizer(kvstore, optimizer, optimizer_params, force_init)
        for module in self._buckets.values():
            module.borrow_optimizer(self._default)
        self.optimizer_initialized = True

    def install_monitor(self, mon: Any) -> None:
        self._monitors.append(mon)
        for module in self._buckets.values():
            module.install_monitor(mon)

    def save_checkpoint(self, prefix: Any, epoch: int, remove_amp_cast: bool = False) -> None:
        """Save the parameters, the symbol of each bucket used so far, and the list of their keys."""
        self.save_params(model.checkpoint_path(prefix, epoch))
        for key, module in self._buckets.items():
            module.symbol.save(model.graph_path(f"{os.fspath(prefix)}-{key}"), remove_amp_cast)
        if all(isinstance(key, int) for key in self._buckets):
            ndarray.save(f"{os.fspath(prefix)}.buckets", ndarray.array(list(self._buckets), dtype="int32"))

    @staticmethod
    def load(
        prefix: Any, epoch: int, sym_gen: Any = None, default_bucket_key: Any = None, **kwargs: Any
    ) -> BucketingModule:
        """A module with a checkpoint's parameters, still to be bound. Saved buckets use their saved symbols."""
        if sym_gen is None:
            raise AssertionError("BucketingModule.load: give sym_gen")

        def generate(key: Any) -> Any:
            (made, *names), path = sym_gen(key), model.graph_path(f"{os.fspath(prefix)}-{key}")
            return symbol.load(path) if os.path.exists(path) else made, *names

        module = BucketingModule(generate, default_bucket_key, **kwargs)
        module._default._waiting_params = model.load_params(prefix, epoch)
        module.params_initialized = module._default.params_initialized = True
        return module
