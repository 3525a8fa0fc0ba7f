"""Tables as text. Spaces are shown as dots, so that the layout is compared too."""
import numpy as np
import pandas as pd

pd.set_option("display.max_columns", 20)
nan = float("nan")
def show(value): print((value if isinstance(value, str) else repr(value)).replace(" ", "·"))

table = pd.DataFrame({"rooms": [nan, 2, 4.25], "roof": [nan, "Slate", None], "price": [127500, -106000, 7], "ok": [True, False, True]})
show(table); show(table.rooms); show(table.roof); show(table.dtypes); show(table.iloc[1]); show(table.describe())
show(table.set_index("roof")); show(table.set_index(["ok", "price"])); show(table.set_index(["ok", "price"]).sort_index().rooms)
show(table.T); show(table[:0]); show(table.rooms[:0]); show(table[[]]); show(table.to_string(index=False)); show(table.price.to_string())
show(pd.DataFrame({"tiny": [1e-9, 1], "huge": [1.5e12, 1], "million": [1234567.0, 1], "third": [1 / 3, -np.inf], "f": np.float32([0.1, 2])}))
show(pd.DataFrame([["x" * 70, [1, "a"], "a\tb\n"]]))
show(pd.DataFrame(np.arange(24).reshape(2, 12)))
show(pd.DataFrame({"a": range(100), "b": np.arange(100) / 8, "c": "x"}))
show(pd.Series(np.arange(70) * 1000, name="long"))
show(pd.DataFrame(np.arange(70 * 30).reshape(70, 30) / 4).add_prefix("column"))
show(pd.Series([1, 2], index=[0.5, -10.0])); show(pd.Series([1, 2], index=pd.Index([5, 100], name="id")))
show(table.columns); show(table.index); show(pd.Index([3, 10], name="k")); show(pd.Index([f"feature_{i}" for i in range(12)])); show(pd.Index(list(range(200))))
show(table.roof.values); show(table.values); show(str(table.roof[:2].unique()))
show(pd.Series(list("abca"), dtype="category")); show(pd.cut(pd.Series([1, 5, 9]), 2)); show(pd.Categorical(["b", "a"]))
show(pd.crosstab(table.ok, table.price))
with pd.option_context("display.precision", 2, "display.max_rows", 2): show(table[["rooms", "price"]] / 3)
with pd.option_context("display.float_format", "{:,.1f}".format): show(table.price * 1.0)
