"""Arithmetic, missing values, statistics, text and encodings."""

import numpy as np
import pandas as pd

pd.set_option("display.max_columns", 20)
nan = float("nan")


def people():
    return pd.DataFrame(
        {
            "name": ["Ann Lee", "bo", "Cy Twombly", nan, "Di", "Ed"],
            "team": list("xyxzyx"),
            "age": [31, nan, 45, 22, 31, nan],
            "n": [5, 3, 8, 1, 9, 2],
            "ok": [True, False, True, True, False, True],
        }
    )


df = people()
num = df[["age", "n"]]
print((num - num.mean()) / num.std(), num.apply(lambda x: (x - x.min()) / (x.max() - x.min())).round(2), sep="\n")
print(
    2 ** df.n.head(2),
    (df.n // 2).tolist(),
    (df.n // 0).tolist(),
    (df.n % 0).tolist(),
    (1 - df.age).tolist(),
    (-df.n).abs().tolist(),
    (np.arange(6) * df.n).tolist(),
)
print(
    df.n[:3] + df.n[2:],
    df.age.add(df.n, fill_value=0).tolist(),
    num.div(num.sum(axis=1), axis=0).head(2),
    (num * [1, 10]).head(1),
    sep="\n",
)
print(
    np.log1p(df.n).head(2),
    np.maximum(df.age, 25).head(4),
    np.sqrt(num).head(2),
    np.where(df.ok, df.n, 0),
    np.mean(df.age),
    np.std(df.age),
    np.sum(df.age),
    np.max(df.age),
    sep="\n",
)
print(
    (df.team + "-" + df.name).tolist(),
    (df.team > "x").tolist(),
    (df.name != "bo").tolist(),
    (df.n == "x").any(),
    df.n.between(2, 5).tolist(),
)
print(
    df.isna().sum(), df.notna().all(axis=1).tolist(), pd.isna(nan), pd.notnull("a"), df.isnull().values.any(), sep="\n"
)
print(
    df.fillna({"name": "?", "age": df.age.median()}),
    df.fillna(df.mean(numeric_only=True)).age.tolist(),
    df.age.fillna(df.n).tolist(),
    sep="\n",
)
print(df.age.ffill().tolist(), df.age.bfill().tolist(), df.age.interpolate().tolist(), df.name.ffill().tolist())
print(
    df.dropna().index.tolist(),
    df.dropna(subset=["name"]).shape,
    df.dropna(axis=1).columns,
    df.dropna(thresh=5).shape,
    df.age.dropna().tolist(),
)
print(
    df.team.replace({"x": 0, "y": 1, "z": 2}).dtype,
    df.replace("x", nan).team.tolist(),
    df.age.replace([31, nan], 0).tolist(),
    df.replace({"n": {5: 0.5}}).n.tolist(),
    df.name.replace(r"\s.*", "", regex=True).tolist(),
)
print(
    df.n.where(df.ok).tolist(),
    df.n.mask(df.n > 4, 0).tolist(),
    num.clip(3, 30).values.tolist(),
    df.n.isin([1, 2]).tolist(),
    df.team.isin({"x"}).sum(),
)
print(
    df.team.map({"x": 1, "y": 2}).tolist(),
    df.n.map("{:02d}".format).tolist(),
    df.name.map(len, na_action="ignore").tolist(),
    df.n.apply(lambda v, k: v > k, args=(4,)).dtype,
)
print(
    df.apply(lambda row: row.team * row.n, axis=1).tolist(),
    num.apply(np.sum).tolist(),
    num.apply(lambda r: pd.Series({"s": r.sum()}), axis=1).head(2),
    num.map(str).n.tolist(),
    sep="\n",
)
print(
    df.astype({"n": "float32", "ok": int}).dtypes.tolist(),
    df.age.astype(str).tolist(),
    pd.Series(["1", "2"]).astype(int).sum(),
    pd.to_numeric(pd.Series(["1", "x", "2.5"]), errors="coerce").tolist(),
    pd.to_numeric(df.n, downcast="integer").dtype,
)
for name in "sum mean std var min max median count prod sem skew kurt nunique idxmax idxmin".split():
    print(name, getattr(num, name)().tolist())
for name in "sum mean std min max median count idxmax".split():
    print(name, getattr(num, name)(axis=1).tolist())
for name in "cumsum cummax cumprod diff rank".split():
    print(name, getattr(df.age, name)().tolist())
print(df.describe(), df.name.describe(), df.describe(include="all"), df.n.describe(percentiles=[0.1]), sep="\n")
print(
    num.quantile([0.1, 0.9]),
    num.quantile(0.5),
    df.corr(numeric_only=True),
    num.cov(),
    num.corr(method="spearman"),
    num.agg(["min", "mean"]),
    sep="\n",
)
print(
    df.team.value_counts(),
    df.ok.value_counts(normalize=True),
    df.age.value_counts(dropna=False).sort_index(),
    df.age.unique(),
    df.team.mode()[0],
    df.team.max(),
    df.ok.mean(),
    sep="\n",
)
print(
    df.name.str.lower().tolist(),
    df.name.str.len().tolist(),
    df.name.str.contains("y|e", na=False).tolist(),
    df.name.str[0].tolist(),
    df.name.str[-2:].tolist(),
    df.team.str.startswith("x").dtype,
)
print(
    df.name.str.split().str[-1].tolist(),
    df.name.str.replace(r"[aeiou]", "", regex=True).tolist(),
    df.name.str.strip("AD").tolist(),
    df.team.str.cat(sep=""),
    df.name.str.count("e").tolist(),
)
print(
    df.name.dropna().str.split(" ", expand=True),
    df.name.str.extract(r"(?P<first>\w+) (\w+)"),
    df.name.str.extract(r" (\w+)", expand=False),
    pd.Series(["a|b", "b"]).str.get_dummies(),
    df.name.str.split().explode().head(3),
    sep="\n",
)
print(
    pd.get_dummies(df[["team", "n", "name"]].head(4), dummy_na=True).columns,
    pd.get_dummies(df.team, prefix="t", drop_first=True, dtype=int),
    pd.get_dummies(df[["n", "ok"]].head(2), columns=["n"]),
    sep="\n",
)
c = df.name.astype("category")
print(
    c.cat.codes.tolist(),
    c.cat.categories,
    pd.factorize(df.team),
    pd.Categorical(df.team, ["z", "y", "x"], ordered=True).codes,
)
print(
    pd.cut(df.age, [0, 30, 40, 100], labels=["young", "mid", "old"]),
    pd.cut(df.n, 3, labels=False).tolist(),
    pd.qcut(df.n, 2).value_counts(sort=False),
    pd.cut(df.n, [0, 2, 4, 20], right=False).value_counts().sort_index(),
    sep="\n",
)
print(
    df.n.rolling(3).mean().tolist(),
    df.age.rolling(2, min_periods=1).max().tolist(),
    num.rolling(4, 2, center=True).std(),
    df.age.combine_first(df.n).tolist(),
    num.transform(np.sqrt).head(1),
    df.n.value_counts(bins=2),
    sep="\n",
)
print(
    df.n.rolling(1).sum().tolist(),
    df.age.rolling(9, 1).min().tolist(),
    df.n.rolling(4, center=True).sum().tolist(),
    df.n[:0].rolling(2).mean().tolist(),
    df.n.rolling(2).median().tolist(),
)
