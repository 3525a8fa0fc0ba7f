"""Groups, joins and pivots."""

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
g = df.groupby("team")
for name in "sum mean std var min max median count first last nunique size idxmax prod quantile any".split():
    print(name, getattr(g.age, name)().tolist(), getattr(g["n"], name)().dtype)
print(g.mean(numeric_only=True), g.name.first().dropna(), g[["n", "ok"]].sum(), g.size(), g.count(), sep="\n")
print(
    df.groupby(["team", "ok"]).n.mean(),
    df.groupby(["ok", "team"], as_index=False).age.max(),
    df.groupby(["team", "ok"]).size().unstack(fill_value=0),
    sep="\n",
)
print(
    df.groupby("age", dropna=False).n.sum(),
    df.groupby("n", sort=False).size().index,
    df.n.groupby(df.n > 4).sum(),
    df.groupby(pd.cut(df.n, [0, 4, 10]), observed=False).age.mean(),
    sep="\n",
)
print(
    g.n.agg(["mean", "max"]),
    g.agg({"n": "sum", "age": np.mean}),
    g.agg(total=("n", "sum"), span=("n", lambda s: s.max() - s.min())).reset_index(),
    sep="\n",
)
print(
    g.age.transform("mean").tolist(),
    g.age.transform(lambda s: s.fillna(s.mean())).tolist(),
    g.n.cumsum().tolist(),
    g.cumcount().tolist(),
    g.n.shift().tolist(),
    g.n.diff(-1).tolist(),
    g.ngroup().tolist(),
    g.n.rank().tolist(),
)
print(
    g.n.apply(list),
    g[["n", "age"]].apply(lambda t: t.n.sum() + len(t)),
    g[["n"]].apply(lambda t: t.head(1)),
    g.ok.value_counts(),
    g.n.describe(),
    sep="\n",
)
print(
    [(k, len(t)) for k, t in g],
    g.get_group("y").n.tolist(),
    g.head(1).index.tolist(),
    g.tail(1).index.tolist(),
    g.filter(lambda t: len(t) > 1).shape,
    g.sample(1, random_state=0).index.tolist(),
)
print(
    df.groupby("team").size().reset_index(name="rows"),
    df.value_counts(["team", "ok"]).sort_index(),
    df.team.value_counts().reset_index(),
    sep="\n",
)
print(
    pd.concat([df.head(1), df[["n", "team"]].tail(1)]),
    pd.concat([df.n, df.age[:2]], ignore_index=True).tolist(),
    pd.concat([df.n[:2], df.team[1:3]], axis=1),
    pd.concat([df, df[["n"]]], join="inner").shape,
    sep="\n",
)
t = pd.concat((df, df))
t[["age", "n"]] = t[["age", "n"]].apply(lambda x: x - x.mean())
t = pd.get_dummies(t.drop(columns="name"))
u = t[:6].copy()
u["y"] = df.n
print(u.drop(index=range(4)), pd.concat({"a": df.n[:1], "b": df.n[:1]}), sep="\n")
teams = pd.DataFrame({"team": ["y", "x", "w", "x"], "n": [1, 2, 3, 4]})
few = df[["team", "n"]].head(4)
for how in ("inner", "left", "right", "outer"):
    print(few.merge(teams, on="team", how=how))
print(
    pd.merge(few, teams).shape,
    few.merge(teams.rename(columns={"team": "t"}), left_on="team", right_on="t", suffixes=("", "_r")),
    few.merge(teams, how="cross").shape,
    sep="\n",
)
print(few.join(g.age.mean(), on="team"), few.join(df.ok[2:], how="outer"), few.merge(g.ok.sum(), on="team"), sep="\n")
print(
    df.pivot_table(values="n", index="team", columns="ok", aggfunc="sum", fill_value=0),
    df.pivot_table(["n", "age"], "team"),
    few.melt("team").head(2),
    pd.crosstab(df.team, df.ok, normalize="index"),
    sep="\n",
)
print(df.head(3).pivot(index="n", columns="team", values="age"))
t = g.agg({"n": ["min", "max"], "age": "mean"})
print(
    t,
    t["n"],
    t["age", "mean"].tolist(),
    t.reset_index(),
    t.reset_index()["team"].tolist(),
    ["_".join(c) for c in t.columns],
    t.columns.droplevel(0),
    t.sort_values(("n", "max")).index,
    sep="\n",
)
print(
    g[["n", "age"]].agg(["sum", "count"]),
    g.ok.unique().map(list).to_dict(),
    g.nth(-1).index.tolist(),
    df[["age", "n"]].head(2).stack(),
    sep="\n",
)
