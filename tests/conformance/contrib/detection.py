"""Anchors, targets, detections and the other operators on boxes."""
import numpy as np
from mxnet import autograd, nd


def wave(*shape, phase=0.0):
    i = np.arange(int(np.prod(shape)), dtype="float64")
    return nd.array(np.sin(0.37 * i * i + 1.3 * i + 0.5 + phase).reshape(shape), dtype="float32")


def show(label, a):
    print(label, a.stype, a.shape, np.dtype(a.dtype).name, (a.asnumpy().astype("float64").round(5) + 0).ravel().tolist())


c = nd.contrib
show("prior", c.MultiBoxPrior(nd.zeros((1, 1, 1, 2)), sizes=[0.7, 0.4], ratios=[2, 0.5], clip=True, steps=(0.4, 0.3), offsets=(0.2, 0.6)))
anchors = c.MultiBoxPrior(nd.zeros((1, 1, 2, 2)), sizes=[0.6, 0.4], ratios=[1, 2])
show("anchors", anchors)
none = [-1] * 5
labels = nd.array([[[1, 0.02, 0.05, 0.5, 0.47], [0, 0.55, 0.4, 0.9, 0.95], none], [[0, 0.6, 0.1, 0.7, 0.2], none, none], [none] * 3])
scores = wave(3, 3, 12)
for options in [{}, {"negative_mining_ratio": 1.5, "overlap_threshold": 0.6, "ignore_label": -2, "negative_mining_thresh": 0.2}]:
    for name, each in zip(["offsets", "mask", "classes"], c.MultiBoxTarget(anchors, labels, scores, **options)):
        show(name, each)
for options in [{}, {"threshold": 0.45, "force_suppress": True, "nms_threshold": 0.3, "clip": False}, {"nms_threshold": -1}]:
    show("detections", c.MultiBoxDetection(nd.softmax(scores[:1] * 2, axis=1), wave(1, 48), anchors, **options))
rows = nd.concat((wave(2, 6, 1) * 1.4).round(), wave(2, 6, 1, phase=1) + 0.7, abs(wave(2, 6, 2)) * 0.3, abs(wave(2, 6, 2, phase=2)) + 0.4, dim=2)
for options in [{}, {"id_index": 0, "overlap_thresh": 0.2}, {"id_index": 0, "background_id": 0, "force_suppress": True, "valid_thresh": 0.3},
                {"topk": 2, "out_format": "center"}, {"in_format": "center", "out_format": "center", "overlap_thresh": 0.6}]:
    show("nms", c.box_nms(rows, **options))
rows.attach_grad()
with autograd.record():
    kept = c.box_nms(rows)
kept.backward(wave(2, 6, 6))
show("nms gradient", rows.grad)
boxes = rows[:, :3, 2:]
for format in ["corner", "center"]:
    show("iou", c.box_iou(boxes, anchors[0, :2], format=format))
    show("decoded", c.box_decode(wave(2, 3, 4), boxes[:1], 0.1, 0.2, 0.5, 0.6, 0.3, format))
for each in c.box_encode(nd.array([[1, -1, 1], [0, 1, 1]]), nd.array([[1, 0, 0], [0, 2, 1]]), boxes, rows[:, 3:, 2:], wave(4), wave(4) + 2):
    show("encoded", each)
for options in [{"threshold": 0.1}, {"threshold": 0.5, "is_ascend": True}]:
    for each in c.bipartite_matching(wave(2, 4, 3), **options):
        show("matching", each)
