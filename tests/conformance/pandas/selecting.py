"""Selecting, assigning and ordering."""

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
print(df.shape, len(df), list(df), "age" in df, df.size, df.age.dtype, df.name.dtype == object, df.n.dtype != "object")
print(df.iloc[1:3, [0, -1]], df.iloc[-1, 3], df.iloc[[2, 0]].n, df.loc[1:2, "age":"n"], df.at[2, "name"], sep="\n")
print(
    df[(df.age > 25) & ~df.ok | (df.team == "z")],
    df[[True, False] * 3].index,
    df[4:],
    df.loc[df.n > 4, "name"],
    sep="\n",
)
print(
    df.loc[range(1, 3)],
    df.loc[::-2].index.tolist(),
    df.loc[lambda t: t.ok, ["n"]].shape,
    df.dtypes[df.dtypes != "object"].index,
    sep="\n",
)
t = df.set_index("team")
print(t.loc["x"], t.loc["z"], t.loc[["z", "y"], "n"], t.n["z"], t.reset_index().columns, sep="\n")
t = df.set_index(["team", "n"])
print(t.loc["y"], t.loc[("x", 8), "age"], t.age["x"], t.age["z", 1], sep="\n")
print(
    df.head(2),
    df.tail(1),
    df.drop(columns=["name", "ok"]).drop(index=range(1, 5)),
    df.drop("team", axis=1).shape,
    sep="\n",
)
print(
    df.rename(columns={"n": "count"}).columns,
    df.rename(str.upper, axis=1).columns,
    df.n.rename("m").name,
    df.filter(like="a").columns,
)
print(
    df.select_dtypes("number").columns,
    df.select_dtypes(include=[object]).columns,
    df.select_dtypes(exclude=[np.number]).columns,
)
print(
    df.sort_values(["age", "n"], ascending=[False, True]).index.tolist(),
    df.sort_values("name", na_position="first").index.tolist(),
    df.n.sort_values(ascending=False).sort_index().tolist(),
)
print(
    df.nlargest(2, "n").index.tolist(),
    df.age.nsmallest(2).tolist(),
    df.sort_values("name", key=lambda s: s.str.lower()).index.tolist(),
)
print(
    df.sample(frac=0.5, random_state=0).index.tolist(),
    df.n.sample(4, replace=True, random_state=1).tolist(),
    df.sample(2, weights="n", random_state=2).index.tolist(),
)
print(
    df.duplicated("team").tolist(),
    df.drop_duplicates("age", keep="last").index.tolist(),
    df.team.drop_duplicates(keep=False).tolist(),
)
print(
    df.n.reindex([1, 9]),
    df.n.shift(2).tolist(),
    df.n.shift(-1, fill_value=0).tolist(),
    df.reindex(columns=["n", "new"], fill_value=0).head(1),
    sep="\n",
)
print(
    [tuple(row) for row in df.head(2).itertuples()],
    next(df.itertuples(index=False)),
    [(i, row["n"], row.team) for i, row in df.head(2).iterrows()],
)
print(
    [row.tolist() for _, row in df[["age", "n"]].head(1).iterrows()],
    df.head(1).to_dict("records"),
    df[["n"]].head(2).to_dict(),
    df.n.values,
    df[["age", "n"]].to_numpy("float32").dtype,
)
print(
    df[["n", "ok"]].values.astype(float).sum(0),
    np.array(df[["n", "age"]]).shape,
    np.array(df.n, dtype="int32").dtype,
    np.arange(10)[df.n],
    df.team.values[::2].tolist(),
)
t = people()
t["twice"] = t.n * 2
t["one"] = 1
t[["age", "n"]] = t[["n", "age"]]
t["late"] = pd.Series([7], index=[3])
del t["name"]
print(t)
t = people()
t.loc[t.age.isna(), "age"] = 0
t.loc[t.n > 4, "size"] = "big"
t.iloc[0, 3] = -1
t.loc[1, ["team", "n"]] = ["q", 0]
t.at[2, "name"] = None
print(t, t.dtypes, sep="\n")
t = people()
t.loc[len(t)] = ["Flo", "z", 50, 4, False]
t.n += 1
t.insert(0, "id", range(7))
y = t.pop("ok")
print(t.tail(2), t.dtypes, y.name, sep="\n")
t = people()
t.loc[:, "n"] = t.n * 3
t.loc[t.ok, "age"] = t.n
t.iloc[:2, 2:4] = [[1, 2], [3, 4]]
t.columns = t.columns.str.upper()
print(t)
t = people()
u = t.copy()
t["age"].fillna(0, inplace=True)
t.drop(columns="ok", inplace=True)
t.rename(columns={"n": "m"}, inplace=True)
print(t.age.tolist(), u.age.tolist(), list(t))
t = df[["age", "n"]].copy()
t[t > 30] = 0
print(t.T, t[t > 4].count().tolist(), sep="\n")
t = pd.DataFrame()
t["a"] = [1, 2]
t["b"] = "x"
print(t.assign(c=lambda t: t.a * 1.5))
t = pd.DataFrame(columns=["a", "b"])
t.loc[0] = [1, 2]
t.loc[1] = [3, 4]
print(t)
s = pd.Series({"a": 1, "b": 2})
s["c"] = 3
s[s > 2] = 0
s.iloc[0] = 9
print(s.to_dict(), s.get("z"), s.b, s[["c", "a"]].tolist(), s["a":"b"].tolist())
print(
    pd.DataFrame([[1, 2.5, "x"], [3]]),
    pd.DataFrame([{"a": 1}, {"b": "x"}]),
    pd.DataFrame(np.eye(2), columns=["p", "q"], index=["r", "s"]),
    sep="\n",
)
print(
    pd.DataFrame({"a": pd.Series([1], ["y"]), "b": pd.Series([2], ["x"]), "c": 0}),
    pd.DataFrame(zip("ab", (1, 2))),
    pd.DataFrame.from_dict({"r": [1, 2]}, orient="index"),
    pd.DataFrame([1, 2]),
    sep="\n",
)
for bad in (
    lambda: df["nope"],
    lambda: df[["n", "nope"]],
    lambda: df.loc[9],
    lambda: df.iloc[9],
    lambda: df.drop(columns="nope"),
    lambda: bool(df.ok),
    lambda: df.assign(x=[1]),
    lambda: pd.DataFrame({"a": [1], "b": [1, 2]}),
    lambda: df.mean(),
):
    try:
        bad()
    except Exception as error:
        print(type(error).__name__)
least = 2
print(
    df.query("n > @least & team == 'x'").index.tolist(),
    df.query("1 < n <= 5 or not ok").index.tolist(),
    df.query("team not in ['x', '&'] and `age` + 1 > 23").index.tolist(),
    df.query("index > 3 | name.str.len() > 7").index.tolist(),
    df.eval("n * 2").tolist(),
)
print(
    df.dtypes[df.dtypes == np.int64].index,
    (df.dtypes == "O").tolist(),
    df.dtypes.ne(float).tolist(),
    [part.index.tolist() for part in np.split(df, [4])],
    df.n.is_monotonic_increasing,
)
