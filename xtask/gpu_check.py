"""Runs gradbook's conformance programs and benchmarks on this machine's GPU, and writes report.md.

`cargo xtask gpu-check` packs it as check.py. Run it with the Python that has PyTorch: gradbook then finds the NVIDIA
libraries of that installation. It ends within 8 minutes, and its status is 0 only if everything passed.
"""

from __future__ import annotations

import gzip
import json
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from pathlib import Path

HERE = Path(__file__).resolve().parent
BINARY = HERE / "gradbook"
START = time.monotonic()
# Seconds from the start by which each part must have ended.
CONFORMANCE_DEADLINE, BENCHMARK_DEADLINE = 280, 460
LONGEST_RUN = 90
NUMBER = re.compile(r"(-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)")


class Failure(Exception):
    pass


def run(command: list[object], deadline: float, settings: dict[str, str]) -> str:
    """What the command prints, in an empty folder."""
    seconds = min(START + deadline - time.monotonic(), LONGEST_RUN)
    if seconds <= 0:
        raise Failure("there was no time left to run it")
    environment = {**os.environ, "VIRTUAL_ENV": sys.prefix, "XDG_CACHE_HOME": str(HERE / "cache"), **settings}
    with tempfile.TemporaryDirectory() as folder:
        try:
            done = subprocess.run(
                list(map(str, command)),
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=seconds,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Failure(str(error)) from None
    if done.returncode:
        raise Failure(f"status {done.returncode}: {done.stderr.strip()[-600:]}")
    return done.stdout


def same_part(position: int, want: str, got: str) -> bool:
    """The rule of tests/browser/recorded_output.mjs, for machines with no Node. Numbers are at odd positions."""
    if position % 2 == 0:
        return want.split() == got.split()
    whole = [text.lstrip("-").isdigit() for text in (want, got)]
    if any(whole):
        return all(whole) and int(want) == int(got)
    return math.isclose(float(want), float(got), rel_tol=1e-4, abs_tol=1e-5)


def fault(program: Path, device: str, settings: dict[str, str]) -> str | None:
    try:
        printed = run([BINARY, "run", "--device", device, "--gpus", 2, program], CONFORMANCE_DEADLINE, settings)
    except Failure as failure:
        return str(failure)
    recorded = program.with_suffix(".out").read_text(encoding="utf-8")
    for number, lines in enumerate(zip_longest(recorded.splitlines(), printed.splitlines(), fillvalue="(the end)"), 1):
        wants, gots = map(NUMBER.split, lines)
        if len(wants) != len(gots) or not all(map(same_part, range(len(wants)), wants, gots)):
            return f"line {number}: want {lines[0]:.200}, got {lines[1]:.200}"
    return None


def conformance(places: dict[str, tuple[str, dict[str, str]]], failures: list[str]) -> list[str]:
    programs = sorted(file.with_suffix(".py") for file in (HERE / "conformance").rglob("*.out"))
    rows = ["| where | passed |", "| --- | --- |"]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        for title, place in places.items():
            faults = [pool.submit(fault, program, *place) for program in programs]
            found = [(program, job.result()) for program, job in zip(programs, faults, strict=True) if job.result()]
            failures += [f"{title}, {program.parent.name}/{program.name}: {message}" for program, message in found]
            rows.append(f"| {title} | {len(programs) - len(found)} of {len(programs)} |")
    return rows


def benchmarks(devices: list[str], failures: list[str]) -> list[str]:
    if not (HERE / "bench").is_dir():
        return ["None were packed."]
    commands = {"PyTorch": [sys.executable, HERE / "bench/steps_torch.py"]}
    commands.update({name: [BINARY, "run", "--device", name, HERE / "bench/steps_mxnet.py"] for name in devices})
    rows = ["| workload | where | ms a step | first step, ms | loss |", "| --- | --- | --- | --- | --- |"]
    timings = []
    for title, command in commands.items():
        try:
            lines = run(list(command), BENCHMARK_DEADLINE, {"BENCH_GPU": "1"}).splitlines()
            timings += [{**json.loads(line), "where": title} for line in lines if line.startswith("{")]
        except Failure as failure:
            failures.append(f"benchmarks, {title}: {failure}")
    failures += [
        f"{it['workload']}, {it['where']}: no finite loss" for it in timings if not math.isfinite(it["last_loss"])
    ]
    row = "| {workload} | {where} | {ms} | {first_ms} | {first_loss} to {last_loss} |"
    return rows + [row.format(**timing) for timing in sorted(timings, key=lambda timing: timing["workload"])]


def main() -> int:
    BINARY.write_bytes(gzip.decompress((HERE / "gradbook.gz").read_bytes()))
    BINARY.chmod(0o755)
    failures: list[str] = []
    try:
        listing = run([BINARY, "devices"], CONFORMANCE_DEADLINE, {})
    except Failure as failure:
        listing = str(failure)
    blocks = re.split(r"\n(?=\S)", listing)
    usable = {block.split()[0] for block in blocks if "unavailable:" not in block and "it is software" not in block}
    devices = [device for device in ("cuda", "webgpu") if device in usable]
    failures += [f"there is no hardware for {device}" for device in ("cuda", "webgpu") if device not in usable]
    failures += [line.strip() for line in listing.splitlines() if "not in use" in line]
    places: dict[str, tuple[str, dict[str, str]]] = {device: (device, {}) for device in devices}
    if "cuda" in devices:
        # The programs' arrays are so small that the libraries would otherwise get none of them.
        places["cuda, with cuBLASLt and cuDNN for all sizes"] = ("cuda", {"GRADBOOK_CUDA_LIBRARIES": "always"})
    sections = {
        "Devices": ["```", listing.rstrip(), "```"],
        "Conformance": conformance(places, failures),
        "Benchmarks": benchmarks(devices, failures),
        "Failures": ["```", *failures, "```"] if failures else ["None."],
    }
    report = f"# GPU check: {'FAILED' if failures else 'passed'} in {time.monotonic() - START:.0f} s\n"
    report += "".join(f"\n## {title}\n\n" + "\n".join(lines) + "\n" for title, lines in sections.items())
    (HERE / "report.md").write_text(report, encoding="utf-8")
    print(report)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
