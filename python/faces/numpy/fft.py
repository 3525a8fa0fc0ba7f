"""Discrete Fourier transforms."""

from __future__ import annotations

from _arrays.creation import Creator
from _arrays.engine import NUMPY, Any, along, axes_of, axis_of, ops, together
from _arrays.layout import flip, roll, swapaxes
from _arrays.ufuncs import is_complex
from _gradbook_unsupported import choice, missing_from

from ._complex import joined, linear, parts

__getattr__ = missing_from(__name__)
_create = Creator(NUMPY)


def _resized(part: Any, n: int, axis: int) -> Any:
    """With `axis` last, and cut or padded with zeros to `n` points."""
    if n < 1:
        raise ValueError(f"a transform needs at least one point, not {n}")
    lines = swapaxes(part, axis, -1)[..., :n]
    return ops.pad(lines, (0,) * (2 * lines.ndim - 1) + (n - lines.shape[-1],), 0)


def _transform(a: Any, n: int | None, axis: int, norm: str | None, inverse: bool) -> Any:
    pair = together(*parts(a), floats=True)
    n = pair[0].shape[axis_of(axis, pair[0].ndim)] if n is None else n
    powers = {None: inverse, "backward": inverse, "ortho": 0.5, "forward": not inverse}
    divisor = float(n) ** powers[choice("norm", norm, powers)]
    results = ops.fourier(*(_resized(part, n, axis) for part in pair), inverse)
    return joined(*(swapaxes(part / divisor, axis, -1) for part in results))


def fft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None) -> Any:
    return _transform(a, n, axis, norm, False)


def ifft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None) -> Any:
    return _transform(a, n, axis, norm, True)


def rfft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None) -> Any:
    if is_complex(a):
        raise TypeError("rfft: needs real numbers")
    spectrum = fft(a, n, axis, norm)
    return spectrum[along(axis % spectrum.ndim, slice(spectrum.shape[axis] // 2 + 1))]


def irfft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None) -> Any:
    pair = together(*parts(a), floats=True)
    n = 2 * (pair[0].shape[axis] - 1) if n is None else n
    halves = (_resized(part, n // 2 + 1, axis) for part in pair)
    whole = (
        ops.concatenate([half, sign * flip(half[..., 1 : (n + 1) // 2], -1)], -1)
        for half, sign in zip(halves, (1, -1), strict=True)
    )
    return swapaxes(ifft(joined(*whole), n, -1, norm).real, axis, -1)


def _steps(a: Any, s: Any, axes: Any) -> list[tuple[int | None, int]]:
    axes = range(-len(s or together(*parts(a))[0].shape), 0) if axes is None else axes
    return list(zip(s or [None] * len(axes), axes, strict=True))


def _each(transform: Any, a: Any, steps: list[tuple[int | None, int]], norm: str | None) -> Any:
    for n, axis in steps:
        a = transform(a, n, axis, norm)
    return a


def fftn(a: Any, s: Any = None, axes: Any = None, norm: str | None = None) -> Any:
    return _each(fft, a, _steps(a, s, axes), norm)


def ifftn(a: Any, s: Any = None, axes: Any = None, norm: str | None = None) -> Any:
    return _each(ifft, a, _steps(a, s, axes), norm)


def rfftn(a: Any, s: Any = None, axes: Any = None, norm: str | None = None) -> Any:
    *others, last = _steps(a, s, axes)
    return _each(fft, rfft(a, *last, norm), others, norm)


def irfftn(a: Any, s: Any = None, axes: Any = None, norm: str | None = None) -> Any:
    *others, last = _steps(a, s, axes)
    return irfft(_each(ifft, a, others, norm), *last, norm)


def _planar(transform: Any) -> Any:
    return lambda a, s=None, axes=(-2, -1), norm=None: transform(a, s, axes, norm)


fft2, ifft2, rfft2, irfft2 = map(_planar, (fftn, ifftn, rfftn, irfftn))


def fftfreq(n: int, d: float = 1.0) -> Any:
    return ((_create.arange(n) + n // 2) % n - n // 2) * (1 / (n * d))


def rfftfreq(n: int, d: float = 1.0) -> Any:
    return _create.arange(n // 2 + 1) * (1 / (n * d))


def _shifted(x: Any, axes: Any, direction: int) -> Any:
    shape = together(*parts(x))[0].shape
    axes = axes_of(axes, len(shape))
    steps = [direction * (shape[axis] // 2) for axis in axes]
    return linear(roll, x, steps, axes) if is_complex(x) else roll(x, steps, axes)


def fftshift(x: Any, axes: Any = None) -> Any:
    return _shifted(x, axes, 1)


def ifftshift(x: Any, axes: Any = None) -> Any:
    return _shifted(x, axes, -1)
