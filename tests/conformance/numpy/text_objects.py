"""Arrays of text and of other objects."""

import io
import numpy as np

names = np.array(["cat", "dog", "horse", "cat"])
print(repr(names), names, names.dtype, names.shape, str(names[2]), names[[3, 1]], names[names != "cat"], names == "cat")
print(
    repr(names.reshape(2, 2).T),
    np.array([["a", 1]]),
    np.array(["1.5", "2"]).astype(float),
    np.array(["3"], dtype=int),
    np.arange(3).astype(str),
)
print(
    np.unique(names, return_inverse=True, return_counts=True),
    np.sort(names),
    np.argsort(names, kind="stable"),
    np.isin(names, ["dog"]),
)
print(
    np.where(np.arange(3) > 0, "yes", "no"),
    np.select([np.arange(2) > 0], ["big"], "small"),
    np.concatenate([names, ["ox"]]),
    np.append(names[:1], "bee"),
)
print(
    np.repeat(["a", "b"], 2),
    np.shape([["a"], ["b"]]),
    np.setdiff1d(names, ["cat"]),
    np.array_equal(names, names[::-1]),
    np.full(2, "ab"),
)
view = names[1:3]
view[0] = "elephant"
print(names, names.tolist(), "horse" in names)
things = np.empty(2, dtype=object)
things[0] = [1, 2]
print(
    things.tolist(),
    repr(np.array([1, None])),
    np.array([[1], [2, 3]], dtype=object).shape,
    np.array([1, None], dtype=float),
)
np.random.seed(0)
print(np.random.choice(["a", "b", "c"], 5), str(np.random.choice(names)), np.random.permutation(names))
np.random.shuffle(names)
print(names)
print(repr(np.array([f"label number {i}" for i in range(9)])))
print(
    np.array([np.zeros(1), np.zeros(2)], dtype=object).shape,
    np.ones(2, dtype=object),
    np.loadtxt(io.StringIO("a,1\nb,2"), str, delimiter=","),
)
np.savez("names.npz", names=np.array([["é", "long"], ["", "b"]]))
print(repr(np.load("names.npz")["names"]))
for text, options in [
    ("# x y\n 1  2.5 # one\n\n3\tnan\n", {}),
    ("a,b\r\n1, 2\r\n3,4\r\n5,6", dict(delimiter=",", skiprows=1, max_rows=2, dtype="int8")),
    ("1 x 3\n4 y 6", dict(usecols=(2, 0), unpack=True)),
    ("1 2\n3 4", dict(usecols=-1)),
]:
    print(repr(np.loadtxt(io.StringIO(text), **options)))
print(
    np.genfromtxt(io.StringIO("a,b\n1,\n3,4"), delimiter=","),
    np.genfromtxt(io.StringIO("1;2\n3;4\n5;6"), delimiter=";", skip_footer=1),
)
with np.printoptions(formatter={"float": "{:.2f}".format}):
    print(repr(np.arange(6.0).reshape(2, 3)), np.arange(2))
print(np.array2string(np.arange(3), formatter={"int_kind": hex}), np.ones(1))
