"""Times gradbook beside its peers, and prints tables with their ratios. `cargo xtask bench` installs and runs all."""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

HERE = Path(__file__).parent
MODELS = ["mlp", "lenet", "gru", "transformer", "resnet"]
# A call counts as behind if it takes more than this many times the peer's time.
BEHIND = 1.5

Figures = dict[str, dict[str, float]]


def measured(*command: object, **variables: str) -> Figures:
    """The lines of JSON that a program prints, by name."""
    output = subprocess.check_output([str(word) for word in command], text=True, env=os.environ | variables)
    return {line.pop("name"): line for line in map(json.loads, output.splitlines())}


def table(title: str, head: list[str], rows: Iterable[Iterable[object]]) -> None:
    def cell(value: object) -> str:
        return (f"{value:.3g}" if abs(value) < 1000 else f"{value:.0f}") if isinstance(value, float) else str(value)

    print(f"\n## {title}\n")
    for row in [head, ["---"] * len(head), *rows]:
        print("| " + " | ".join(map(cell, row)) + " |", flush=True)


class Comparison:
    def __init__(self, options: argparse.Namespace) -> None:
        self.sizes, self.rounds = options.sizes, options.rounds
        self.ours, self.peers = [options.gradbook, "run"], [options.peers]
        self.programs = {
            "gradbook": [*self.ours, HERE / "steps/with_mxnet.py"],
            "PyTorch": [options.peers, HERE / "steps/with_torch.py"],
            "torch.compile": [options.peers, HERE / "steps/with_torch.py"],
            "JAX": [options.peers, HERE / "steps/with_jax.py"],
        } | ({"MXNet": [options.mxnet, HERE / "steps/with_mxnet.py"]} if options.mxnet else {})

    def run(self, library: str, kind: str, names: list[str], sizes: Path | None = None) -> Figures:
        compiles = "1" if library == "torch.compile" else ""
        return measured(*self.programs[library], kind, sizes or self.sizes, *names, TORCH_COMPILE=compiles)

    def best(self, libraries: Iterable[str], kind: str, names: list[str]) -> dict[str, Figures]:
        """Each library's best round. The libraries take turns, so that a slow spell of the machine meets them all."""
        rounds = [{library: self.run(library, kind, names) for library in libraries} for _ in range(self.rounds)]
        return {
            library: {name: min((each[library][name] for each in rounds), key=lambda it: it["ms"]) for name in names}
            for library in libraries
        }

    def steps(self) -> None:
        found, rows, ratios = self.best(self.programs, "steady", [*MODELS, "matmul"]), [], []
        for name, own in found["gradbook"].items():
            times = [figures[name]["ms"] for figures in found.values()]
            ratios.append(min(times[1:]) / times[0])
            rows.append([name, *times, ratios[-1], own["first_ms"]])
        table("Milliseconds a step", ["workload", *found, "fastest peer / gradbook", "gradbook's first step"], rows)
        print(f"\nThe geometric mean of the five models' ratios is {statistics.geometric_mean(ratios[:-1]):.2f}.")

    def changing(self) -> None:
        ours, theirs = self.best(["gradbook", "PyTorch"], "changing", MODELS).values()
        rows = [[name, ours[name]["ms"], theirs[name]["ms"], theirs[name]["ms"] / ours[name]["ms"]] for name in MODELS]
        table("Milliseconds a step, when each has a new size", ["workload", "gradbook", "PyTorch", "ratio"], rows)

    def memory(self) -> None:
        rows, sizes = [], json.loads(self.sizes.read_text(encoding="utf-8"))
        for name in ("resnet", "transformer"):
            ours, theirs = (self.run(library, "memory", [name])[name] for library in ("gradbook", "PyTorch"))
            with tempfile.TemporaryDirectory() as folder:
                larger = Path(folder, "sizes.json")
                larger.write_text(json.dumps({name: sizes[name] | {"batch": 10 * sizes[name]["batch"]}}), "utf-8")
                tenfold = self.run("gradbook", "memory", [name], larger)[name]
            rows.append([name, ours["mib"], theirs["mib"], *(tenfold[key] / ours[key] for key in ("mib", "ms"))])
        table("Peak MiB", ["workload", "gradbook", "PyTorch", "growth at ten times the batch", "growth of time"], rows)

    def dispatches(self) -> None:
        program = self.programs["gradbook"][-1]
        found = measured(*self.ours, "--device", "webgpu", program, "counts", self.sizes, "mlp", "lenet")
        table("A step on WebGPU", ["workload", *found["mlp"]], ([name, *row.values()] for name, row in found.items()))

    def cases(self, program: str, peer: str, sizes: tuple[int, int]) -> None:
        ours, theirs = (measured(*python, HERE / "operations" / program, *sizes) for python in (self.ours, self.peers))
        ratios = {name: ours[name]["us"] / theirs[name]["us"] for name in ours}
        behind = sorted((name for name in ratios if ratios[name] > BEHIND), key=ratios.__getitem__, reverse=True)
        rows = ([f"`{name}`", ours[name]["us"], theirs[name]["us"], ratios[name]] for name in behind)
        table(f"{program} at {sizes}: those behind {peer}, in µs", ["case", "gradbook", peer, "ratio"], rows)
        mean = statistics.geometric_mean(ratios.values())
        print(f"\n{len(behind)} of {len(ratios)} are behind. The geometric mean of gradbook / {peer} is {mean:.2f}.")

    def arrays(self) -> None:
        for sizes in ((900, 1100), (12, 16)):
            self.cases("array_cases.py", "NumPy", sizes)

    def layers(self) -> None:
        for sizes in ((24, 48), (2, 16)):
            self.cases("layer_cases.py", "PyTorch", sizes)


def main() -> None:
    tables = ["steps", "changing", "memory", "dispatches", "arrays", "layers"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gradbook", required=True, help="the binary")
    parser.add_argument("--peers", default=sys.executable, help="a Python that has the packages of peers.txt")
    parser.add_argument("--mxnet", help="a Python that has the packages of peer-mxnet.txt")
    parser.add_argument("--sizes", type=Path, default=HERE / "workloads.json")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"of {', '.join(tables)}; by default all")
    options = parser.parse_args()
    if unknown := set(options.tables) - set(tables):
        parser.error(f"there is no table {', '.join(unknown)}")
    for name in options.tables or tables:
        getattr(Comparison(options), name)()


main()
