"""CSV as people save it, and as pandas writes it."""

import io
import pandas as pd


def read(text, **options):
    table = pd.read_csv(io.BytesIO(text if isinstance(text, bytes) else text.encode()), **options)
    print(
        list(table.columns),
        [str(d) for d in table.dtypes],
        table.index.names == [None] or list(table.index.names),
        table.index.tolist(),
        [table.iloc[:, i].tolist() for i in range(table.shape[1])],
    )


def refused(text, **options):
    try:
        read(text, **options)
    except Exception as error:
        print(type(error).__name__)


read("a,b,c\n1,2.5,x\n3,4,y\n")
read("\ufeffa,b\r\n1,x\r\n\r\n2,y\r\n\r\n")
read('\ufeff"a",b\r1,x\r2,y')
read("\n\na,b\n1,2\n   \n3,4\n,\n")
read('a,b\n"x, ""y""","line\r\nbreak"\n"1",z"z\n')
read("a;b\n1,5;1.234,5\n-2,25;7\n", sep=";", decimal=",", thousands=".")
read("a;b\n1.5;2,5\n", sep=";", decimal=",")
read('a,b\n"1,234",5\n"12,000.5",6\n', thousands=",")
read("a,b,c,d\nNA,,null,N/A\n1,x,True,\n")
read("a,b,c\nTrue,true,1\nFALSE,maybe,x\n")
read("a,b,c\n 1 , 2.5, x\n+2,1e3 ,y \n")
read("a,b,c\ninf,1.,007\n-Infinity,.5,010\n")
read("a,b,c\n9223372036854775807,18446744073709551615,123456789012345678901234567890x\n-1,1,1\n")
read("a,b,c\n1,2\n3\n")
read("a,b\nr,1,2\ns,3,4\n")
read("a,b\n1,2,\n3,4,\n", index_col=False)
read(",a,a,,a.1,a\n0,1,2,3,4,5\n")
read(",a\nx,1\ny,2\n", index_col=0)
read("k,j,a\nx,1,5\ny,2,6\n", index_col=["k", "j"])
read("1,2\n3,4\n", header=None)
read("1,2\n3,4\n", names=["p", "q"])
read("a,b\n3,4\n", names=["p", "q"], header=0)
read("1,2,3\n4,5,6\n", names=["p", "q"], usecols=[0, 2])
read("1,2,3\n4,5,6\n", names=["p", "q", "r"], usecols=["r", "p"])
read("a,b,c\n1,2,3\n", usecols=lambda name: name != "b")
read("Report\n\nof,May,too\na,b\n1,2\n", skiprows=3)
read("Report\na,b\n1,2\n", header=1)
read('a,b\n"skip\nme",1\n2,3\n4,5\n', skiprows=[1, 3])
read("a\n1\n2\n3\n4\n", skiprows=lambda i: i % 2 == 1)
read("a\n1\n2\nx\n", nrows=2)
read("a,b\n1,2\ntotal,2\n", skipfooter=1, engine="python")
read('# made today\na,b\n1,"#2"\n3,x#4\n', comment="#")
read('a, b\n1, "x, y"\n2,  NA\n', skipinitialspace=True)
read(' 1.5   8\t"a b" \n\n22 9  c\n', sep=r"\s+", header=None)
read(
    '18.0   8   ?\t"chevy"\n15.0   6   3\t"ford"\n',
    sep=" ",
    comment="\t",
    skipinitialspace=True,
    na_values="?",
    names=list("xyz"),
)
read("1::Toy Story, The::5\n2::Up::3\n", sep="::", header=None, engine="python")
read("a ; b\n1; 2\n", sep=r"\s*;\s*", engine="python")
read('a\tb\n"x\t1\n', sep="\t", quoting=3)
read("a,b\n007,1\n,2\n", dtype={"a": str, "b": "float32"})
read("a,b\nx,1\ny,2\n", dtype={"a": "category"}, converters={"b": lambda text: text + "!"})
read("a,b\n-999,NA\n-999.0,?\n1,x\n", na_values={"a": [-999], "b": ["?"]})
read("a,b\nNA,1\n,2\n", keep_default_na=False)
read("a\nyes\nno\n", true_values=["yes"], false_values=["no"])
read("a,b\n1,2\n3,4,5\n6,7\n", on_bad_lines="skip")
read("a,b\n")
read('a\n1\n""\n2\n')
read("naïve,b\né,1\n".encode("cp1252"), encoding="cp1252")
read("a\tb\r\né\t1\r\n".encode("utf-16"), encoding="utf-16", sep="\t")
refused("")
refused("a,b\n1,2\n3,4,5\n")
refused('a,b\n1,"open\n3,4\n')
refused("é\n".encode("cp1252"))
refused("a\n1\nNA\n", dtype=int)
refused("a\n1.5\n", dtype=int)
refused("a\nx\n", dtype=float)
refused("a\n1\n", usecols=["b"])

table = pd.DataFrame(
    {"n": [1, 2], "x": [0.1, float("nan")], "big": [1e22, 1e-7], "t": ['a,"b"', None], "f": [True, False]}
)
print(repr(table.to_csv(lineterminator="\n")))
print(repr(table.to_csv(index=False, sep=";", decimal=",", na_rep="?", lineterminator="\r\n")))
print(
    repr(
        table.to_csv(
            columns=["x", "t"], header=["p", "q"], index_label="id", float_format="%.3f", quoting=1, lineterminator="\n"
        )
    )
)
print(repr(table.x.astype("float32").to_csv(index=False, lineterminator="\n")))
for name in ("t.csv", "t.csv.gz", "t.csv.zip"):
    table.to_csv(name, index=False)
    print(pd.read_csv(name).n.tolist())
table.to_csv("t.csv", mode="a", header=False, index=False)
print(pd.read_csv("t.csv").shape)
