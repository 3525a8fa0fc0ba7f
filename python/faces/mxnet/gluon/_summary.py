"""The table that `Block.summary` prints."""

from __future__ import annotations

import math

from mxnet.gluon.nn import HybridSequential, Sequential

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mxnet.gluon.block import Block


def _shapes(nest: Any) -> str:
    def describe(item: Any) -> str:
        if isinstance(item, list | tuple):
            return f"[{', '.join(map(describe, item))}]"
        return str(getattr(item, "shape", item))

    return ", ".join(map(describe, nest)) if isinstance(nest, list | tuple) else describe(nest)


def summary(network: Block, inputs: tuple[Any, ...]) -> str:
    from mxnet.gluon._shape_inference import is_running

    calls: list[tuple[Block, str]] = []
    handles = []

    def note(block: Block, _: Any, output: Any) -> None:
        if not is_running():
            calls.append((block, _shapes(output)))

    def watch(block: Block) -> None:
        if not isinstance(block, Sequential | HybridSequential) and note not in block._forward_hooks.values():
            handles.append(block.register_forward_hook(note))

    network.apply(watch)
    try:
        network(*inputs)
    finally:
        for handle in handles:
            handle.detach()

    def row(*cells: object) -> str:
        return "{:>20}  {:>42} {:>15}".format(*map(str, cells))

    def size(parameters: Any) -> int:
        return sum(math.prod(parameter.shape) for parameter in parameters)

    used = [parameter for block, _ in calls for parameter in block.params.values()]
    total, trained, unique = size(used), size(one for one in used if one.grad_req != "null"), size(set(used))
    lines = ["-" * 80, row("Layer (type)", "Output Shape", "Param #"), "=" * 80, row("Input", _shapes(inputs), 0)]
    for number, (block, shape) in enumerate(calls, 1):
        lines.append(row(f"{type(block).__name__}-{number}", shape, size(block.params.values())))
    lines += [
        "=" * 80,
        "Parameters in forward computation graph, duplicate included",
        f"   Total params: {total}",
        f"   Trainable params: {trained}",
        f"   Non-trainable params: {total - trained}",
        f"Shared params in forward computation graph: {total - unique}",
        f"Unique parameters in model: {unique}",
        "-" * 80,
    ]
    return "\n".join(lines)
