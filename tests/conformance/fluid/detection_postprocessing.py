"""Priors, box coding, YOLO's boxes, regions, and both kinds of non-maximum suppression."""
import numpy as np
import paddle.fluid as fluid
from paddle.fluid import layers


def wave(*shape, rate=0.7):
    return np.sin(np.arange(1, np.prod(shape) + 1) ** 1.3 * rate).reshape(shape).astype("float32")


def show(label, value):
    value = value.numpy() if hasattr(value, "numpy") else np.array(value)
    print(label, list(value.shape), str(value.dtype), value.ravel().tolist())


maps, image = fluid.data("maps", [None, 14, 2, 2]), fluid.data("image", [None, 3, 16, 16])
offsets, logits = fluid.data("offsets", [None, 16, 4]), fluid.data("logits", [None, 16, 3])
rois, sizes = fluid.data("rois", [None, 4], lod_level=1), fluid.data("sizes", [None, 2], "int32")
priors, variances = (layers.reshape(each, [-1, 4]) for each in layers.prior_box(maps, image, [6.0], [9.0], [2.0], flip=True, clip=True))
boxes = layers.box_coder(priors, variances, offsets, "decode_center_size")
chances = layers.transpose(layers.softmax(logits), [0, 2, 1])
corners, scores = layers.yolo_box(maps, sizes, [4, 6, 9, 5], 2, 0.4, 8)
fetches = {
    "priors": priors[:5],
    "encoded": layers.box_coder(priors[:2], [0.1, 0.1, 0.2, 0.2], rois / 16),
    "overlaps": layers.iou_similarity(rois, rois, box_normalized=False),
    "ssd": layers.detection_output(offsets, logits, priors, variances, keep_top_k=4, score_threshold=0.3),
    "matrix": layers.matrix_nms(boxes, chances, 0.3, 0.35, 6, 4),
    "gaussian": layers.matrix_nms(boxes, chances, 0.3, 0.35, 6, 3, use_gaussian=True),
    "yolo": layers.multiclass_nms(corners, layers.transpose(scores, [0, 2, 1]), 0.2, 5, 3, normalized=False, background_label=-1),
    "nothing": layers.multiclass_nms(boxes, chances, 0.99, 5, 3),
    "pooled": layers.roi_pool(image, rois, 2, 2)[:, 0],
    "aligned": layers.roi_align(image, rois, 2, 2, 0.5, 2)[:, 1],
}
regions = fluid.create_lod_tensor(np.array([[1, 2, 9, 8], [4, 3, 14, 12], [0, 5, 6, 15]], "float32"), [[2, 1]], fluid.CPUPlace())
feed = {"maps": wave(2, 14, 2, 2), "image": wave(2, 3, 16, 16), "offsets": wave(2, 16, 4), "logits": wave(2, 16, 3, rate=0.4),
        "rois": regions, "sizes": np.array([[32, 48], [20, 20]], "int32")}
for label, tensor in zip(fetches, fluid.Executor(fluid.CPUPlace()).run(feed=feed, fetch_list=list(fetches.values()), return_numpy=False)):
    show(label, tensor)
    if label in ("ssd", "matrix", "yolo"):
        print(label, "offsets", tensor.lod())
