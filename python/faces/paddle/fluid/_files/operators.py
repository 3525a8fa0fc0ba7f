"""Paddle's operators as calls of layers, for the programs that it saved and for `append_op`."""

from __future__ import annotations

import numpy as np
from _arrays.engine import Any

from .. import layers as L
from .._variable import as_list
from ..core import VarType, convert_dtype
from ..framework import default_main_program
from ..layers import _arithmetic, _crf, _indexing, _norms, _random, _windows, sequence_lod
from ..layers.rnn import _gru_sequences, _gru_step, _lstm_sequences, _lstm_step


class Call:
    """An operator's inputs and attributes. `op.X` is an input's first variable or an attribute, or else None."""

    def __init__(self, inputs: dict[str, list[Any]], attributes: dict[str, Any]) -> None:
        self.inputs, self.attributes = inputs, attributes

    def __getattr__(self, name: str) -> Any:
        return self.inputs[name][0] if self.inputs.get(name) else self.attributes.get(name)

    def get(self, *names: str) -> Any:
        """The first that is given, of inputs and an attribute that stand for each other. A list of inputs stays one."""
        for name in names:
            if self.inputs.get(name):
                return self.inputs[name] if name.endswith("List") or name in _LISTS else self.inputs[name][0]
        return self.attributes.get(names[-1])


_LISTS = ("ShapeTensor", "expand_times_tensor", "SizeTensor")
# Operators that are a layer of their name: the inputs and attributes that are its arguments, in order.
_DIRECT = """
    sigmoid exp tanh sqrt log ceil floor cos sin erf relu reciprocal softplus softsign acos asin atan abs square sign
    round rsqrt logsigmoid tanh_shrink mean logical_not assign is_empty sequence_softmax sequence_reverse log1p
    leaky_relu:alpha elu:alpha relu6:threshold brelu:t_min,t_max soft_relu:threshold stanh:scale_a,scale_b swish:beta
    hard_sigmoid:slope,offset hard_swish:threshold,scale,offset hard_shrink:threshold softshrink:lambda mish:threshold
    thresholded_relu:threshold gelu:approximate selu:scale,alpha clip:min,max clip_by_norm:max_norm cast:out_dtype
    mul:Y,x_num_col_dims,y_num_col_dims matmul:Y,transpose_X,transpose_Y,alpha cos_sim:Y cumsum:axis,exclusive,reverse
    less_than:Y less_equal:Y greater_than:Y greater_equal:Y equal:Y not_equal:Y logical_and:Y logical_or:Y logical_xor:Y
    gather:Index gather_nd:Index scatter:Ids,Updates,name,overwrite reverse:axis pad:paddings,pad_value
    pixel_shuffle:upscale_factor shuffle_channel:group space_to_depth:blocksize maxout:groups,name,axis
    affine_channel:Scale,Bias,data_layout lrn:n,k,alpha,beta,name,data_format argsort:axis,descending
    expand_as:target_tensor sequence_expand:Y,ref_level sequence_expand_as:Y sequence_pad:PadValue,padded_length
    sequence_unpad:Length sequence_reshape:new_dim lod_reset:Y,target_lod lod_rank_table:level grid_sampler:Grid
    lod_tensor_to_array:RankTable array_to_lod_tensor:RankTable reorder_lod_tensor_by_rank:RankTable
    roi_pool:ROIs,pooled_height,pooled_width,spatial_scale add_position_encoding:alpha,beta
    roi_align:ROIs,pooled_height,pooled_width,spatial_scale,sampling_ratio iou_similarity:Y,box_normalized
    cross_entropy:Label,soft_label,ignore_index sigmoid_cross_entropy_with_logits:Label,ignore_index,name,normalize
    yolo_box:ImgSize,anchors,class_num,conf_thresh,downsample_ratio,clip_bbox,name,scale_x_y
"""


def _direct(layer: Any, names: list[str]) -> Any:
    def translate(op: Call) -> Any:
        values = [getattr(op, name) for name in names]
        while values and values[-1] is None:
            values.pop()
        return layer(op.X, *values)

    return translate


def _reduction(layer: Any) -> Any:
    return lambda op: layer(op.X, None if op.reduce_all else op.dim, bool(op.keep_dim))


def _geometry(op: Call) -> tuple[Any, ...]:
    return _windows._geometry(
        len(op.strides), op.strides, _padding(op), op.dilations, op.groups, op.data_format or "NCHW"
    )


def _padding(op: Call) -> Any:
    return op.paddings if op.padding_algorithm in (None, "EXPLICIT") else op.padding_algorithm


def _pool(op: Call) -> Any:
    if op.adaptive:
        return L.adaptive_pool2d(op.X, op.ksize, op.pooling_type)
    window = op.ksize, op.pooling_type, op.strides, _padding(op), op.global_pooling
    pool = L.pool2d if len(op.ksize) == 2 else L.pool3d
    return pool(op.X, *window, True, op.ceil_mode, None, op.exclusive is not False, op.data_format or "NCHW")


def _resize(op: Call, method: str) -> Any:
    sizes = op.get("SizeTensor", "OutSize") or ([op.out_h, op.out_w] if (op.out_h or 0) > 0 else None)
    return L.image_resize(
        op.X,
        sizes,
        op.get("Scale", "scale"),
        None,
        method,
        None,
        op.align_corners,
        op.align_mode,
        op.data_layout or "NCHW",
    )


def _slice(op: Call) -> Any:
    starts, ends, strides = (
        op.get(f"{each}Tensor", f"{each}TensorList", each.lower()) for each in ("Starts", "Ends", "Strides")
    )
    part = L.strided_slice(op.Input, op.axes, starts, ends, strides or [1] * len(op.axes))
    return L.squeeze(part, op.decrease_axis) if op.decrease_axis else part


def _batch_norm(op: Call) -> Any:
    options = op.momentum, op.epsilon, op.data_layout == "NHWC", op.use_global_stats, op.is_test
    return _norms._batch_normalize(
        op.X, op.Scale, op.Bias, op.Mean, op.Variance, *options, [None, op.Mean, op.Variance]
    )[0]


def _lookup(op: Call, drops_last: bool) -> Any:
    return _indexing._lookup(op.Ids, op.W, None if op.padding_idx in (None, -1) else op.padding_idx, drops_last, None)


def _literal(op: Call) -> Any:
    values = op.fp32_values or op.int32_values or op.int64_values
    return L.assign(np.array(values, convert_dtype(op.dtype)).reshape(op.shape))


def _lstm(op: Call) -> Any:
    activations = [op.gate_activation, op.cell_activation, op.candidate_activation]
    return _lstm_sequences(op.Input, op.Weight, op.Bias, op.H0, op.C0, op.is_reverse, activations)


def _multiclass_nms(op: Call) -> Any:
    limits = op.score_threshold, op.nms_top_k, op.keep_top_k, op.nms_threshold, op.normalized, op.nms_eta
    return L.detection._suppress(op.BBoxes, op.Scores, *limits, op.background_label)


def _prior_box(op: Call) -> Any:
    shapes = op.min_sizes, op.max_sizes, op.aspect_ratios, op.variances, op.flip, op.clip, [op.step_w, op.step_h]
    return L.prior_box(op.Input, op.Image, *shapes, op.offset, None, op.min_max_aspect_ratios_order)


_GRU_ACTIVATIONS = ("identity", "sigmoid", "tanh", "relu")
TRANSLATIONS: dict[str, Any] = {
    "conv2d depthwise_conv2d conv3d": lambda op: _windows._convolve(op.Input, op.Filter, op.Bias, None, *_geometry(op)),
    "conv2d_transpose depthwise_conv2d_transpose conv3d_transpose": lambda op: _windows._convolve_back(
        op.Input, op.Filter, op.Bias, None, op.output_size, *_geometry(op)
    ),
    "pool2d pool3d": _pool,
    "batch_norm sync_batch_norm": _batch_norm,
    "layer_norm": lambda op: _norms._layer_normalize(op.X, op.Scale, op.Bias, op.begin_norm_axis, op.epsilon, None),
    "group_norm instance_norm": lambda op: _norms._group_normalize(
        op.X, op.Scale, op.Bias, op.groups or op.X.shape[1], op.epsilon, op.data_layout == "NHWC", None
    ),
    "prelu": lambda op: _norms._leak(op.X, op.Alpha, op.mode),
    "norm": lambda op: L.l2_normalize(op.X, op.axis, op.epsilon),
    "softmax": lambda op: L.softmax(op.X, axis=-1 if op.axis is None else op.axis),
    "dropout": lambda op: _random._dropped(
        op.X, op.dropout_prob, op.is_test, op.seed, None, op.dropout_implementation or "downgrade_in_infer"
    ),
    "scale": lambda op: L.scale(op.X, op.get("ScaleTensor", "scale"), op.bias, op.bias_after_scale is not False),
    "pow": lambda op: L.pow(op.X, op.get("FactorTensor", "factor")),
    "sum": lambda op: L.sums(op.inputs["X"]),
    "increment": lambda op: L.increment(op.X, op.step, False),
    "lookup_table": lambda op: _lookup(op, True),
    "lookup_table_v2": lambda op: _lookup(op, False),
    "one_hot": lambda op: L.one_hot(op.X, op.get("depth_tensor", "depth"), op.allow_out_of_range),
    "one_hot_v2": lambda op: _indexing._one_hot(op.X, op.get("depth_tensor", "depth"), op.allow_out_of_range, False),
    "reshape reshape2": lambda op: L.reshape(op.X, op.get("ShapeTensor", "Shape", "shape")),
    "transpose transpose2": lambda op: L.transpose(op.X, op.axis),
    "squeeze squeeze2": lambda op: L.squeeze(op.X, op.axes),
    "unsqueeze unsqueeze2": lambda op: L.unsqueeze(op.X, op.get("AxesTensor", "AxesTensorList", "axes")),
    "flatten flatten2": lambda op: L.flatten(op.X, op.axis),
    "concat": lambda op: L.concat(op.inputs["X"], op.get("AxisTensor", "axis")),
    "stack": lambda op: L.stack(op.inputs["X"], op.axis),
    "unstack": lambda op: L.unstack(op.X, op.axis, op.num),
    "split": lambda op: L.split(op.X, op.num or op.get("SectionsTensorList", "sections"), op.axis),
    "expand": lambda op: L.expand(op.X, op.get("ExpandTimes", "expand_times_tensor", "expand_times")),
    "slice strided_slice": _slice,
    "pad2d": lambda op: L.pad2d(op.X, op.get("Paddings", "paddings"), op.mode, op.pad_value, op.data_format),
    "shape": lambda op: L.shape(op.Input),
    "range": lambda op: L.range(op.Start, op.End, op.Step, op.Start.dtype),
    "fill_constant": lambda op: L.fill_constant(
        op.get("ShapeTensorList") or op.ShapeTensor or op.shape, op.dtype, op.ValueTensor or op.str_value or op.value
    ),
    "fill_constant_batch_size_like": lambda op: L.fill_constant_batch_size_like(
        op.Input, op.shape, op.dtype, op.value, op.input_dim_idx, op.output_dim_idx
    ),
    "fill_zeros_like": lambda op: L.zeros_like(op.X),
    "fill_any_like": lambda op: L.full_like(op.X, op.value, dtype=op.X.dtype if op.dtype in (None, -1) else op.dtype),
    "assign_value": _literal,
    "top_k": lambda op: L.topk(op.X, op.get("K", "k")),
    "arg_max": lambda op: L.argmax(op.X, op.axis),
    "arg_min": lambda op: L.argmin(op.X, op.axis),
    "where_index": lambda op: L.where(op.Condition),
    "bilinear_interp": lambda op: _resize(op, "BILINEAR"),
    "nearest_interp": lambda op: _resize(op, "NEAREST"),
    "cross_entropy2": lambda op: L.cross_entropy(op.X, op.Label, False, op.ignore_index),
    "softmax_with_cross_entropy": lambda op: L.softmax_with_cross_entropy(
        op.Logits, op.Label, op.soft_label, op.ignore_index, True, True, op.axis
    ),
    "sequence_pool": lambda op: L.sequence_pool(op.X, op.pooltype, True, op.pad_value or 0),
    "sequence_concat": lambda op: L.sequence_concat(op.inputs["X"]),
    "sequence_mask": lambda op: L.sequence_mask(op.X, op.get("MaxLenTensor", "maxlen"), op.out_dtype),
    "sequence_conv": lambda op: _arithmetic._affine(
        sequence_lod._context(op.X, op.contextStart, op.contextLength), op.Filter, None, 1, None, None
    ),
    "lstm": _lstm,
    "lstm_unit": lambda op: _lstm_step(op.X, op.C_prev, op.forget_bias),
    "gru": lambda op: _gru_sequences(
        op.Input, op.Weight, op.Bias, op.H0, op.is_reverse, [op.gate_activation, op.activation], op.origin_mode
    ),
    "gru_unit": lambda op: _gru_step(
        op.Input,
        op.HiddenPrev,
        op.Weight,
        op.Bias,
        [_GRU_ACTIVATIONS[each] for each in (op.gate_activation, op.activation)],
        op.origin_mode,
    ),
    "crf_decoding": lambda op: _crf._viterbi(op.Emission, op.Transition, op.Label, op.Length),
    "write_to_array": lambda op: L.array_write(op.X, op.I, op.Written),
    "read_from_array": lambda op: L.array_read(op.X, op.I),
    "lod_array_length": lambda op: L.array_length(op.X),
    "tensor_array_to_tensor": lambda op: L.tensor_array_to_tensor(op.X, op.axis, None, bool(op.use_stack)),
    "max_sequence_len": lambda op: L.max_sequence_len(op.RankTable),
    "shrink_rnn_memory": lambda op: L.shrink_memory(op.X, op.I, op.RankTable),
    "select_input": lambda op: L.cond(op.Mask == 0, lambda: op.inputs["X"][0], lambda: op.inputs["X"][1]),
    "beam_search": lambda op: L.beam_search(
        op.pre_ids,
        op.pre_scores,
        op.ids,
        op.scores,
        op.beam_size,
        op.end_id,
        op.level,
        op.is_accumulated is not False,
        None,
        True,
    ),
    "beam_search_decode": lambda op: L.beam_search_decode(op.Ids, op.Scores, op.beam_size, op.end_id),
    "gather_tree": lambda op: L.gather_tree(op.Ids, op.Parents),
    "prior_box": _prior_box,
    "box_coder": lambda op: L.box_coder(
        op.PriorBox, op.get("PriorBoxVar", "variance"), op.TargetBox, op.code_type, op.box_normalized, None, op.axis
    ),
    "multiclass_nms multiclass_nms2": _multiclass_nms,
}
TRANSLATIONS = {name: translate for names, translate in TRANSLATIONS.items() for name in names.split()}
for _name, _, _arguments in (entry.partition(":") for entry in _DIRECT.split()):
    TRANSLATIONS[_name] = _direct(getattr(L, _name), _arguments.split(",") if _arguments else [])
for _name in L.__all__:
    if _name.startswith("elementwise_"):
        TRANSLATIONS[_name] = _direct(getattr(L, _name), ["Y", "axis"])
    elif _name.startswith("reduce_"):
        TRANSLATIONS[_name] = _reduction(getattr(L, _name))

# The outputs that the layers' results are, in order. For the other operators that is `Out`, `Y` or `Output`.
_RESULTS = {
    "top_k": "Out Indices",
    "argsort": "Out Indices",
    "sequence_pad": "Out Length",
    "softmax_with_cross_entropy": "Loss Softmax",
    "lstm": "Hidden Cell",
    "lstm_unit": "H C",
    "gru": "Hidden",
    "gru_unit": "Hidden ResetHiddenPrev Gate",
    "crf_decoding": "ViterbiPath",
    "tensor_array_to_tensor": "Out OutIndex",
    "beam_search": "selected_ids selected_scores parent_idx",
    "beam_search_decode": "SentenceIds SentenceScores",
    "prior_box": "Boxes Variances",
    "box_coder": "OutputBox",
    "yolo_box": "Boxes Scores",
    "multiclass_nms2": "Out Index",
}


def append(kind: str, inputs: dict[str, Any], outputs: dict[str, Any], attributes: dict[str, Any]) -> None:
    """Inputs and outputs are variables or their names, by Paddle's names for them."""
    if kind not in TRANSLATIONS:
        raise NotImplementedError(f"Paddle's operator {kind!r} is not supported by gradbook")
    known = default_main_program()._variables
    inputs, outputs = (
        {
            slot: [known[each] if isinstance(each, str) else each for each in as_list(given)]
            for slot, given in slots.items()
        }
        for slots in (inputs, outputs)
    )
    results = as_list(TRANSLATIONS[kind](Call(inputs | {"Written": outputs.get("Out", [])}, attributes)))
    targets = [each for slot in _RESULTS.get(kind, "Out Y Output").split() for each in outputs.get(slot, ())]
    for result, target in zip(results, targets, strict=False):
        if result.type is VarType.LOD_RANK_TABLE:
            result.op.output_arg_names = [target.name]
        elif result is not target:
            L.assign(result, target)
