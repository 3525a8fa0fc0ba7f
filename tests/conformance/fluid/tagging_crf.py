"""A tagger with a CRF, its decoding and chunk counts, CTC, and edit distances."""
import numpy as np
import paddle.fluid as fluid
from paddle.fluid import layers


def wave(*shape, rate=0.7):
    return np.sin(np.arange(1, np.prod(shape) + 1) ** 1.3 * rate).reshape(shape).astype("float32")


def show(label, value):
    value = value.numpy() if hasattr(value, "numpy") else np.array(value)
    print(label, list(value.shape), str(value.dtype), value.ravel().tolist())


def started():
    exe = fluid.Executor(fluid.CPUPlace())
    exe.run(fluid.default_startup_program())
    for at, parameter in enumerate(sorted(fluid.default_main_program().all_parameters(), key=lambda p: p.name)):
        print(parameter.name, list(parameter.shape))
        if parameter.trainable:
            values = wave(*parameter.shape, rate=0.3 + at) * np.float32(0.5)
            fluid.global_scope().find_var(parameter.name).get_tensor().set(values, fluid.CPUPlace())
    return exe


features, tags = fluid.data("features", [None, 3], lod_level=1), fluid.data("tags", [None, 1], "int64", lod_level=1)
scores = layers.fc(features, 5) * 3
cost = layers.linear_chain_crf(scores, tags, fluid.ParamAttr("moves", learning_rate=0.5))
path = layers.crf_decoding(scores, fluid.ParamAttr("moves"))
chunks = layers.chunk_eval(path, tags, "IOB", 2)
spelled = layers.lod_reset(layers.cast(tags[:4], "int32"), target_lod=[0, 2, 3, 4])
ctc = layers.warpctc(scores, spelled, blank=2)
greedy = layers.ctc_greedy_decoder(scores, 2)
distance, _ = layers.edit_distance(greedy, tags)
fluid.optimizer.SGD(0.1).minimize(layers.mean(cost) + layers.mean(ctc) * 0.1)
exe = started()
lengths = [[4, 2, 3]]
feed = {"features": fluid.create_lod_tensor(wave(9, 3), lengths, fluid.CPUPlace()),
        "tags": fluid.create_lod_tensor([[0, 1, 4, 0], [2, 3], [4, 0, 1]], lengths, fluid.CPUPlace())}
for step in range(3):
    got = exe.run(feed=feed, fetch_list=[cost, ctc, path, greedy, distance] + list(chunks), return_numpy=False)
    for label, tensor in zip(["cost", "ctc", "path", "greedy", "distance"], got):
        show(label, tensor)
    print("chunks", [np.array(each).tolist() for each in got[5:]], got[2].lod(), got[3].lod())
