"""Convolution, pooling, resizing, regions and boxes, in ONNX's operators."""

from __future__ import annotations

from _arrays.engine import Any, as_tuple
from _gradbook_unsupported import choice
from mxnet.onnx._builder import Size, Value, product, translates


def _channels_first(x: Value, layout: str | None) -> Value:
    if not layout or layout[-1] != "C":
        return x
    order = [0, x.ndim - 1, *range(1, x.ndim - 1)]
    return x.transpose(order).with_shape([x.shape[axis] for axis in order], False)


def _in_layout(y: Value, layout: str | None) -> Value:
    return y.transpose([0, *range(2, len(layout)), 1]) if layout and layout[-1] == "C" else y


def _sliding(kernel: Any, stride: Any, pad: Any, dilate: Any = ()) -> dict[str, Any]:
    given = {"kernel_shape": kernel, "strides": stride, "pads": as_tuple(pad) * 2, "dilations": dilate}
    return {name: list(as_tuple(value)) or None for name, value in given.items()}


@translates("Convolution")
def _convolution(
    x: Value,
    weight: Value,
    bias: Any = None,
    *,
    kernel: Any,
    stride: Any,
    dilate: Any,
    pad: Any,
    num_group: int,
    layout: Any = None,
) -> Value:
    x, weight = _channels_first(x, layout), _channels_first(weight, layout)
    return _in_layout(x.op("Conv", weight, bias, group=num_group, **_sliding(kernel, stride, pad, dilate)), layout)


@translates("Deconvolution")
def _deconvolution(
    x: Value,
    weight: Value,
    bias: Any = None,
    *,
    kernel: Any,
    stride: Any = (),
    dilate: Any = (),
    pad: Any = (),
    adj: Any = (),
    target_shape: Any = (),
    num_group: int,
    layout: Any = None,
) -> Value:
    x, weight, options = (
        _channels_first(x, layout),
        _channels_first(weight, layout),
        _sliding(kernel, stride, pad, dilate),
    )
    if any(target_shape):
        options |= {"pads": None, "output_shape": list(target_shape)}
    else:
        options |= {"output_padding": list(as_tuple(adj)) or None}
    return _in_layout(x.op("ConvTranspose", weight, bias, group=num_group, **options), layout)


def _pooled(x: Value, kind: str, window: dict[str, Any], is_full: bool, counts_padding: bool, order: int) -> Value:
    if kind == "lp":
        return _pooled(x.op("Pow", order), "sum", window, is_full, True, 1).op("Pow", 1 / order)
    if kind == "sum" and is_full:
        raise NotImplementedError("sums are not supported with the convention 'full'")
    options: dict[str, Any] = window | {"ceil_mode": 1 if is_full else None}
    if kind == "max":
        return x.op("MaxPool", **options)
    means = x.op("AveragePool", count_include_pad=kind == "sum" or counts_padding, **options)
    return means * product(window["kernel_shape"]) if kind == "sum" else means


@translates("Pooling")
def _pooling(
    x: Value,
    *,
    kernel: Any,
    pool_type: str,
    global_pool: bool,
    pooling_convention: str,
    stride: Any,
    pad: Any,
    p_value: int = 1,
    count_include_pad: bool = True,
    layout: Any = None,
) -> Value:
    x, window = _channels_first(x, layout), _sliding(kernel, stride, pad)
    if global_pool and pool_type in ("max", "avg"):
        return _in_layout(x.op("GlobalMaxPool" if pool_type == "max" else "GlobalAveragePool"), layout)
    if global_pool:
        order = p_value if pool_type == "lp" else 1
        return _in_layout(x.op("Pow", order).op("ReduceSum", axes=list(range(2, x.ndim))).op("Pow", 1 / order), layout)
    choice("pooling_convention", pooling_convention, ("valid", "full"), NotImplementedError)
    if pooling_convention == "full":
        rank = x.ndim - 2
        for size, taps, step, border in zip(
            x.shape[2:],
            window["kernel_shape"],
            window["strides"] or [1] * rank,
            window["pads"] or [0] * rank,
            strict=False,
        ):
            if -((taps - int(size) - 2 * border) // step) * step >= int(size) + border:
                raise NotImplementedError("its last window lies wholly in the padding, where ONNX has none")
    return _in_layout(_pooled(x, pool_type, window, pooling_convention == "full", count_include_pad, p_value), layout)


def _resized(x: Value, size: Any, mode: str, placement: str, **options: Any) -> Value:
    return x.op(
        "Resize", None, None, [*x.shape[:2], *size], mode=mode, coordinate_transformation_mode=placement, **options
    )


@translates("UpSampling")
def _up_sampling(*data: Value, scale: int, sample_type: str, multi_input_mode: str) -> Value:
    if sample_type == "bilinear":
        side, steps, padding = 2 * scale - scale % 2, (scale, scale), (scale // 2,) * 2
        return _deconvolution(*data, kernel=(side, side), stride=steps, pad=padding, num_group=int(data[0].shape[1]))
    size = [side * scale for side in data[0].shape[2:]]
    first, *rest = (_resized(x, size, "nearest", "asymmetric", nearest_mode="floor") for x in data)
    return first.op("Concat", *rest, axis=1) if multi_input_mode == "concat" else first.op("Sum", *rest)


@translates("_contrib_BilinearResize2D")
def _bilinear_resize(
    x: Value,
    like: Value | None = None,
    *,
    height: int,
    width: int,
    scale_height: Any = None,
    scale_width: Any = None,
    mode: str,
    align_corners: bool,
) -> Value:
    def side(old: int, given: int, scale: float | None) -> int:
        if scale is None:
            return given
        return Size(int(int(old) * scale), x.graph, lambda: (x.graph.ints([old]).cast("float64") * scale).cast("int64"))

    choice("mode", mode, ("size", "like"), NotImplementedError)
    size = like.shape[2:] if like else (side(x.shape[2], height, scale_height), side(x.shape[3], width, scale_width))
    return _resized(x, size, "linear", "align_corners" if align_corners else "half_pixel")


@translates("_contrib_AdaptiveAvgPooling2D")
def _adaptive_pooling(x: Value, *, output_size: Any) -> Value:
    """Each axis is multiplied by a matrix that averages its bins."""
    sizes, y = (as_tuple(output_size) * 2)[:2] or (1, 1), x
    if sizes == (1, 1):
        return x.op("GlobalAveragePool")
    for old, new in ((x.shape[3], sizes[1]), (x.shape[2], sizes[0])):
        pixels, bins = x.counting(old, 1) * new, x.counting(new) * old
        overlaps = (pixels + new).test("Greater", bins).op("And", pixels.test("Less", bins + old)).cast(x.dtype)
        y = y.op("MatMul", overlaps / overlaps.op("ReduceSum", axes=[0])).transpose([0, 1, 3, 2])
    return y


translates("BilinearSampler")(lambda x, grid: x.op("GridSample", grid.transpose([0, 2, 3, 1]), align_corners=1))


@translates("ROIPooling")
def _roi_pooling(x: Value, rois: Value, *, pooled_size: Any, spatial_scale: float) -> Value:
    return x.op("MaxRoiPool", rois, pooled_shape=list(pooled_size), spatial_scale=float(spatial_scale))


@translates("_contrib_ROIAlign")
def _roi_align(
    x: Value, rois: Value, *, pooled_size: Any, spatial_scale: float, sample_ratio: int, aligned: bool
) -> Value:
    return x.op(
        "RoiAlign",
        rois.cut(1, 1, 5),
        rois.cut(1, 0, 1).squeeze(1).cast("int64"),
        output_height=pooled_size[0],
        output_width=pooled_size[1],
        spatial_scale=float(spatial_scale),
        sampling_ratio=max(sample_ratio, 0),
        coordinate_transformation_mode="half_pixel" if aligned else "output_half_pixel",
    )


@translates("_contrib_box_decode")
def _box_decode(
    x: Value, anchors: Value, *, std0: float, std1: float, std2: float, std3: float, clip: float, format: str
) -> Value:
    centres, sizes = anchors.cut(-1, 0, 2), anchors.cut(-1, 2, 4)
    if format == "corner":
        centres, sizes = (centres + sizes) * 0.5, sizes - centres
    changes = x * x.graph.constant([std0, std1, std2, std3], x.dtype)
    growth = changes.cut(-1, 2, 4).op("Min", clip) if clip > 0 else changes.cut(-1, 2, 4)
    middles, halves = changes.cut(-1, 0, 2) * sizes + centres, growth.op("Exp") * sizes * 0.5
    return (middles - halves).op("Concat", middles + halves, axis=-1)


@translates("_contrib_box_nms _contrib_box_non_maximum_suppression")
def _box_nms(
    x: Value,
    *,
    overlap_thresh: float,
    valid_thresh: float,
    topk: int,
    coord_start: int,
    score_index: int,
    id_index: int,
    background_id: int,
    force_suppress: bool,
    in_format: str,
    out_format: str,
) -> Value:
    """The survivors come first, by falling score, and rows of -1 follow."""
    choice("out_format", out_format, [in_format], NotImplementedError)
    graph, count, rows = x.graph, x.shape[-2], x.reshape([-1, *x.shape[-2:]])

    def column(of: Value, at: int) -> Value:
        return of.cut(2, at, at + 1).squeeze(2)

    def by_falling(keys: Value, of: Value) -> tuple[Value, Value]:
        ranked, order = graph.several("TopK", [keys, graph.ints([count])], [keys.dtype, "int64"])
        return ranked, of.op("GatherND", order.unsqueeze(2), batch_dims=1)

    is_valid = column(rows, score_index).test("Greater", valid_thresh)
    if id_index >= 0:
        is_valid = is_valid.op("And", column(rows, id_index).test("Equal", background_id).op("Not"))
    scores, rows = by_falling(column(rows, score_index).or_else(is_valid, float("-inf")), rows)
    is_valid = scores.test("Greater", float("-inf"))
    is_valid = is_valid.op("And", x.counting(count).test("Less", topk)) if topk > 0 else is_valid
    # Ranks stand for scores, so that ties keep their order. Each class gets its own list of them.
    ranks = (graph.constant(1, "int64") * count - x.counting(count)).cast("float32").or_else(is_valid, 0).unsqueeze(1)
    if id_index >= 0 and not force_suppress:
        classes = column(rows, id_index).cast("int64")
        present = classes.op("Unique").unsqueeze(1)
        ranks = ranks.or_else(classes.unsqueeze(1).test("Equal", present), 0)
    boxes = rows.cut(2, coord_start, coord_start + 4).cast("float32")
    centred = int(in_format == "center")
    kept = boxes.op("NonMaxSuppression", ranks, [count], overlap_thresh, 0.5, dtype="int64", center_point_box=centred)
    places = kept.op("Gather", [0, 2], axis=1)
    marks = graph.full([product(x.shape[:-2]), count], 0, "float32").op("ScatterND", places, ranks.op("GatherND", kept))
    marks, rows = by_falling(marks, rows)
    return rows.or_else(marks.test("Greater", 0).unsqueeze(2), -1).reshape(x.shape)
