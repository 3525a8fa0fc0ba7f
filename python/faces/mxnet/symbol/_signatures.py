"""What a graph must know of an operator without running it: its name in files, its inputs and its outputs."""

from __future__ import annotations

from _arrays.engine import Any
from mxnet._operators import graph_classic, graph_numpy  # noqa: F401
from mxnet._operators.registry import CLASSIC, EXTENSION
from mxnet.base import MXNetError


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split(">") for pair in text.split())


# An operator's other names, and the one that files have.
_FILED = _pairs("""
    ElementWiseSum>add_n Softmax>SoftmaxOutput broadcast_axes>broadcast_axis broadcast_minus>broadcast_sub
    broadcast_plus>broadcast_add cast>Cast choose_element_0index>pick concat>Concat crop>slice ctc_loss>CTCLoss
    flatten>Flatten flip>reverse identity>_copy max_axis>max min_axis>min normal>_random_normal pad>Pad reshape>Reshape
    split>SliceChannel stop_gradient>BlockGrad sum_axis>sum swapaxes>SwapAxis uniform>_random_uniform shuffle>_shuffle
    ravel_multi_index>_ravel_multi_index unravel_index>_unravel_index arange>_arange eye>_eye linspace>_linspace
    cumsum>_np_cumsum _Plus>elemwise_add _Minus>elemwise_sub _Mul>elemwise_mul _Div>elemwise_div _plus>elemwise_add
    _add>elemwise_add _minus>elemwise_sub _sub>elemwise_sub _mul>elemwise_mul _div>elemwise_div _grad_add>elemwise_add
    _Power>_power _Maximum>_maximum _Minimum>_minimum _PlusScalar>_plus_scalar _MinusScalar>_minus_scalar
    _RMinusScalar>_rminus_scalar _MulScalar>_mul_scalar _DivScalar>_div_scalar _RDivScalar>_rdiv_scalar
    _PowerScalar>_power_scalar _MaximumScalar>_maximum_scalar _MinimumScalar>_minimum_scalar BatchNorm_v1>BatchNorm
    CuDNNBatchNorm>BatchNorm Convolution_v1>Convolution Pooling_v1>Pooling _contrib_ctc_loss>CTCLoss
    _contrib_CTCLoss>CTCLoss _contrib_SparseEmbedding>Embedding _random_shuffle>_shuffle
""")

# A parameter with one of these names and no default is an array.
_ARRAYS = set(
    """
    data lhs rhs mhs weight label gamma beta moving_mean moving_var parameters state a b x y A B C condition index
    indices shape_like grid loc rois sample input old_tensor index_vector new_tensor queries_keys_values keys_values
    queries attention anchor cls_pred cls_prob loc_pred offset samples matches anchors refs means stds data1 data2 alpha
    mask
    """.split()
)
# These arrays are needed only with some options.
_OPTIONAL: dict[str, Any] = {
    "bias": lambda options: not options["no_bias"],
    "gamma": lambda options: options.get("act_type") == "prelu",
    "state_cell": lambda options: options.get("mode") == "lstm",
    "like": lambda options: options.get("mode") == "like",
    "length": lambda options: options.get("use_length"),
    "sequence_length": lambda options: options.get("use_sequence_length"),
    "data_lengths": lambda options: options.get("use_data_lengths"),
    "label_lengths": lambda options: options.get("use_label_lengths"),
}
_SAMPLERS = {"uniform": "low high", "normal": "mu sigma", "gamma": "alpha beta", "negative_binomial": "k p"}
_SAMPLERS |= {"exponential": "lam", "poisson": "lam", "generalized_negative_binomial": "mu alpha"}
_VARIADIC, _KEYWORDS = 4, 8


def _numbered(count: int) -> list[str]:
    if count > 1 << 16:
        raise MXNetError(f"a node may have 65,536 outputs, not {count}")
    return [f"output{number}" for number in range(count)]


def _norm_outputs(*extras: str) -> Any:
    return lambda options: ["output", *(extras if options.get("output_mean_var") else ())]


def _rnn_outputs(options: dict[str, Any]) -> list[str]:
    count = 2 + (options["mode"] == "lstm") if options.get("state_outputs") else 1
    return ["output", "state_output", "statecell_output"][:count]


_OUTPUTS: dict[str, Any] = {
    "SliceChannel": lambda options: _numbered(options["num_outputs"]),
    "_split_v2": lambda options: _numbered(options.get("sections") or len(options["indices"])),
    "amp_multicast": lambda options: _numbered(options["num_outputs"]),
    "topk": lambda options: _numbered(2) if options.get("ret_typ") == "both" else ["output"],
    "_sample_multinomial": lambda options: _numbered(2) if options.get("get_prob") else ["output"],
    "BatchNorm": _norm_outputs("mean", "var"),
    "_contrib_SyncBatchNorm": _norm_outputs("mean", "var"),
    "LayerNorm": _norm_outputs("mean", "std"),
    "GroupNorm": _norm_outputs("mean", "std"),
    "RNN": _rnn_outputs,
    "CTCLoss": lambda options: _numbered(1),
    "_contrib_MultiBoxTarget": lambda options: ["loc_target", "loc_mask", "cls_target"],
    **dict.fromkeys(
        (
            "moments",
            "_linalg_gelqf",
            "_linalg_syevd",
            "_linalg_slogdet",
            "_contrib_bipartite_matching",
            "_contrib_box_encode",
        ),
        lambda options: _numbered(2),
    ),
}


class Signature:
    """An entry of the operator table, under the name that files have for it."""

    # The graphs inside a node of control flow.
    subgraphs: Any = ()

    def __init__(self, name: str, function: Any) -> None:
        self.name, self.function = name, function
        code = function.__code__
        self.positional = list(code.co_varnames[: code.co_argcount])
        self.parameters = list(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])
        self.defaults = dict(zip(reversed(self.positional), reversed(function.__defaults__ or ()), strict=False))
        self.defaults |= function.__kwdefaults__ or {}
        self.is_open = bool(code.co_flags & _KEYWORDS)
        self.is_variadic = bool(code.co_flags & _VARIADIC) and not name.startswith(("_random", "_sample"))
        self.inputs = [each for each in self.positional if self._is_array(each)]
        declared = vars(function)
        if name.startswith("_sample_") and name[8:] in _SAMPLERS:
            declared = {"inputs": _SAMPLERS[name[8:]].split(), "options": ["shape", "dtype"]}
        elif name.startswith("_random_pdf_") and name[12:] in _SAMPLERS:
            declared = {"inputs": ["sample", *_SAMPLERS[name[12:]].split()], "options": ["is_log"]}
        elif name == "_image_crop":
            self.inputs = ["data"]
        if "inputs" in declared:
            self.inputs, self.is_variadic = declared["inputs"], False
            self.positional = self.parameters = self.inputs + declared["options"]
            self.defaults = dict.fromkeys(declared["options"])
        self.required = [each for each in self.parameters if each not in self.defaults and each not in self.inputs]
        # Where the statistics are that the operator updates.
        self.auxiliary = [at for at, each in enumerate(self.inputs) if each.startswith("moving_")]

    def _is_array(self, parameter: str) -> bool:
        if parameter not in self.defaults:
            return parameter in _ARRAYS
        return parameter in _OPTIONAL and self.defaults[parameter] is None

    def input_names(self, options: dict[str, Any]) -> list[str]:
        """The arrays that it takes with these options. An operator on any number of arrays has none by name."""
        if self.name == "UpSampling" and options.get("sample_type") == "bilinear":
            return ["data", "weight"]
        options = self.defaults | options
        return [each for each in self.inputs if each not in self.defaults or _OPTIONAL[each](options)]

    def output_names(self, options: dict[str, Any]) -> list[str]:
        return _OUTPUTS[self.name](options) if self.name in _OUTPUTS else ["output"]

    def settled(self, attrs: dict[str, str]) -> Signature:
        """The signature of a node with these attributes."""
        if self.name != "Custom":
            return self
        from mxnet.symbol._custom import CustomSignature

        return CustomSignature({key: text for key, text in attrs.items() if not key.startswith("__")})

    def takes(self, option: str) -> bool:
        return self.is_open or option in self.parameters


def filed_name(published: str) -> str:
    """The name in files of what the table has as `published`, such as `_linalg_gemm` for `linalg.gemm`."""
    name = published.removeprefix("_internal.")
    name = f"_{name.replace('.', '_')}" if "." in name or name.startswith(("random_", "sample_", "linalg_")) else name
    return _FILED.get(name, name)


_found: dict[str, Signature] = {}


def signature_of(name: str) -> Signature:
    """The operator of that name in the table or in a file."""
    if name == "_onnx":
        from mxnet.symbol._onnx import OnnxSignature

        return OnnxSignature()
    if name not in _found:
        filed = filed_name(name)
        bare = filed.removeprefix("_")
        keys = (f"_internal.{filed}", filed, bare.replace("_", ".", 1), bare, "identity" * (filed == "_copy"))
        function = next((CLASSIC[key] for key in keys if key in CLASSIC), None)
        if filed.startswith("_npx_"):
            function = EXTENSION.get(filed.removeprefix("_npx_"))
        if function is None:
            raise MXNetError(f"the operator {name} is not supported by gradbook")
        _found[name] = Signature(filed, function)
    return _found[name]
