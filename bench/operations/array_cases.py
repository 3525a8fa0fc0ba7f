"""Times everyday NumPy calls, in NumPy itself or in gradbook: `PROGRAM ROWS COLUMNS [TEXT...]`."""

from __future__ import annotations

import io
import sys

from stopwatch import report

import numpy as np

rows, columns = map(int, sys.argv[1:3])
random, size, side = np.random.default_rng(1), rows * columns, min(rows, columns, 300)
a, b = random.random((2, rows, columns), dtype="float32")
across, double, flat, target = b.T.copy(), a.astype("float64"), a.ravel(), a.copy()
row, column, mask, whole = a[0], b[:, :1].copy(), a > 0.5, (a * 1000).astype("int64")
picked, anywhere, ordered = random.integers(rows, size=rows), random.integers(size, size=size), np.sort(flat)
square = double[:side, :side] @ double[:side, :side].T + np.eye(side)
cube, listed, saved = random.random((8, rows // 2, columns // 4), dtype="float32"), a[:100].tolist(), io.BytesIO()
np.save(saved, a)

CASES = {
    "arithmetic": "a + b; a + across.T; a * row; a - column; a / b; 2 * a + b * b - 1; a ** 2; a ** 1.7; a > b;"
    "double * double; whole + whole; whole // 7; whole % 7; mask & mask; a.astype('int32'); a + double",
    "functions": "np.exp(a); np.log(a); np.tanh(a); np.sin(a); np.sqrt(a); np.exp(double); np.log(double);"
    "np.sin(double); np.tanh(double); np.arctan2(a, b); np.round(a, 2); np.clip(a, 0.2, 0.8); np.maximum(a, b);"
    "np.where(mask, a, b); np.isnan(a); np.allclose(a, a)",
    "reductions": "a.sum(); a.sum(0); a.sum(1); across.T.sum(1); double.mean(); a.max(); a.max(0); a.std(1);"
    "a.argmax(); a.argmax(0); a.argmax(1); mask.sum(); mask.any(); whole.sum(1); np.linalg.norm(a); flat.cumsum();"
    "a.cumsum(0); np.median(flat); np.percentile(a, 90, axis=1)",
    "indexing": "a[3, 5]; a[3]; a[1:-1, ::2]; a[1:-1, ::2].copy(); a[picked]; a[:, picked % columns]; flat[anywhere];"
    "a[mask]; a[np.arange(rows), picked % columns]; target.__setitem__((3, 5), 1); target.__setitem__(3, row);"
    "target.__setitem__(mask, 0); target.__setitem__(picked, b); np.nonzero(mask); np.take_along_axis(a, whole % 9, 1)",
    "layout": "a.reshape(-1); a.copy(); a.T.copy(); cube.transpose(1, 2, 0).copy(); np.concatenate([a, b]);"
    "np.concatenate([a, b], 1); np.stack([a, b], -1); np.tile(row, (rows, 1)); np.repeat(a, 2, 1); np.pad(a, 2);"
    "np.roll(a, 1, 1); a[::-1, ::-1].copy(); np.triu(a)",
    "creation": "np.ones((rows, columns)) + 1; np.arange(size); np.linspace(0, 1, size); np.eye(rows);"
    "np.array(listed); a[:100].tolist(); np.load(io.BytesIO(saved.getvalue())); np.save(io.BytesIO(), a)",
    "order": "np.sort(flat); np.sort(a, 1); np.sort(a, 0); np.argsort(flat); np.argsort(a, 1); np.unique(whole);"
    "np.partition(a, 5, 1); np.searchsorted(ordered, flat); np.bincount(whole.ravel()); np.histogram(a, 20)",
    "random": "np.random.rand(size); np.random.randn(size); np.random.randint(10, size=size);"
    "np.random.permutation(size); random.random(size); random.normal(size=size); random.choice(rows, size)",
    "linalg": "a @ across; a @ b.T; double @ double.T; a @ row; flat @ flat; cube @ cube.transpose(0, 2, 1);"
    "np.outer(row, row); np.einsum('ij,ij->i', a, b); np.linalg.solve(square, square); np.linalg.inv(square);"
    "np.linalg.cholesky(square); np.linalg.qr(square); np.linalg.svd(square); np.linalg.eigh(square);"
    "np.fft.fft(double); np.convolve(flat, row[:9])",
}

report({family: {case.strip(): case for case in cases.split(";")} for family, cases in CASES.items()}, globals())
