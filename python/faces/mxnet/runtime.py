"""Which of MXNet's optional features this runtime has."""

from __future__ import annotations

import _gradbook
from _gradbook_unsupported import missing_from

__getattr__ = missing_from(__name__)

_PRESENT = "INT64_TENSOR_SIZE LAPACK"
# These name libraries and options of MXNet's own build.
_ABSENT = """
    BLAS_APPLE BLAS_ATLAS BLAS_MKL BLAS_OPEN CAFFE CPU_AVX CPU_AVX2 CPU_SSE CPU_SSE2 CPU_SSE3 CPU_SSE4A CPU_SSE4_1
    CPU_SSE4_2 CUDA_RTC CUDNN CXX14 DEBUG DIST_KVSTORE F16C JEMALLOC MKLDNN NCCL OPENCV OPENMP PROFILER SIGNAL_HANDLER
    SSE TENSORRT TVM_OP
"""


class Feature:
    def __init__(self, name: str, enabled: bool) -> None:
        self.name, self.enabled = name, enabled

    def __repr__(self) -> str:
        return f"{'✔' if self.enabled else '✖'} {self.name}"


def feature_list() -> list[Feature]:
    """`CUDA` says whether `gpu(0)` exists, which is what programs ask it for."""
    fixed = [Feature(name, name in _PRESENT.split()) for name in (*_PRESENT.split(), *_ABSENT.split())]
    return [Feature("CUDA", _gradbook.gpu_count() > 0), *fixed]


class Features(dict[str, Feature]):
    """The features, by name."""

    def __init__(self) -> None:
        super().__init__((feature.name, feature) for feature in feature_list())

    def __repr__(self) -> str:
        return str(list(self.values()))

    def is_enabled(self, feature_name: str) -> bool:
        if feature_name.upper() not in self:
            raise RuntimeError(f"there is no feature {feature_name!r}; choose from {', '.join(self)}")
        return self[feature_name.upper()].enabled
