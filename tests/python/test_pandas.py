"""What tests/conformance/pandas cannot record: our errors, our HTML, and round trips of generated tables."""

import copy
import io
import pickle
import random
import unittest

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd


def read(text, **options):
    return pd.read_csv(io.StringIO(text), **options)


class Reading(unittest.TestCase):
    def test_generated_tables_come_back_as_they_were_written(self):
        draw = random.Random(0)
        for sep, ending in [(",", "\n"), (";", "\r\n"), ("\t", "\n")]:
            texts = ["é" + "".join(draw.choices('ab,;\t" \r\n', k=draw.randrange(6))) for _ in range(200)]
            floats = [draw.gauss(0, 1) * 10.0 ** draw.randrange(-30, 30) for _ in texts]
            table = pd.DataFrame({"t": texts, "x": floats, "n": [draw.randrange(-(2**63), 2**63) for _ in texts]})
            written = table.to_csv(sep=sep, lineterminator=ending, index=False)
            self.assertEqual(read(written, sep=sep).to_dict("list"), table.to_dict("list"))
            self.assertTrue(read(written, sep=sep, comment="#").equals(table))

    def test_text_far_down_keeps_the_spelling_of_the_numbers_above(self):
        self.assertEqual(read("a\n" + "007\n" * 5000 + "x\n").a.unique().tolist(), ["007", "x"])

    def test_an_error_names_its_line(self):
        with self.assertRaisesRegex(pd.errors.ParserError, "Expected 2 fields in line 5, saw 3"):
            read("title\r\na,b\r\n1,2\r\n\r\n3,4,5\r\n", skiprows=1)
        with self.assertRaisesRegex(pd.errors.ParserError, "quote in line 3 is never closed"):
            read('a,b\n1,2\n3,"4\n5,6\n')


class Showing(unittest.TestCase):
    def test_html_escapes_values_labels_and_names(self):
        table = pd.DataFrame({"<b>": ["<script>&"]}, index=pd.Index(["<i>"], name="<u>"))
        html = table._repr_html_()
        self.assertIn("<tr><th>&lt;i&gt;</th><td>&lt;script&gt;&amp;</td></tr>", html)
        self.assertNotRegex(html, "<(b|u|i|script)>")

    def test_a_long_table_shows_its_ends(self):
        html = pd.DataFrame({"a": range(1000)})._repr_html_()
        self.assertEqual(html.count("<td>"), 11)
        self.assertIn("<td>999</td>", html)
        self.assertIn("1000 rows × 1 columns", html)


class Drawing(unittest.TestCase):
    def setUp(self):
        self.addCleanup(plt.close, "all")
        self.table = pd.DataFrame({"epoch": [1, 2], "loss": [0.5, 0.25], "note": ["a", "b"], "gain": [-1, 3]})

    def test_a_line_for_each_numeric_column(self):
        lines = self.table.plot(x="epoch").get_lines()
        drawn = [(line.get_label(), list(line.get_xdata()), list(line.get_ydata())) for line in lines]
        self.assertEqual(drawn, [("loss", [1, 2], [0.5, 0.25]), ("gain", [1, 2], [-1, 3])])

    def test_bars_stack_away_from_zero(self):
        bars = self.table.plot.bar("note", ["loss", "gain"], stacked=True).patches
        self.assertEqual([(bar.get_y(), bar.get_height()) for bar in bars], [(0, 0.5), (0, 0.25), (0, -1), (0.25, 3)])

    def test_a_histogram_for_each_numeric_column(self):
        self.assertEqual([panel.get_title() for panel in self.table.hist(bins=2)], ["epoch", "loss", "gain"])


class Behaviour(unittest.TestCase):
    def setUp(self):
        self.table = pd.DataFrame({"a": [1, 2], "b": ["x", "y"]})

    def test_what_is_missing_says_so(self):
        table = self.table
        for call in (
            lambda: pd.read_parquet,
            lambda: table.resample,
            lambda: table.a.dt,
            lambda: table.b.str.wrap,
            lambda: table.groupby("b").resample,
            lambda: table.groupby("b").agg(["min", "max"]).to_csv(),
            lambda: table.dropna(level=0),
            lambda: table.a.sum(min_count=1),
            lambda: table.astype("Int64"),
            lambda: read("a\n1\n", parse_dates=["a"]),
            lambda: table.to_csv(date_format="%Y"),
        ):
            with self.assertRaisesRegex(Exception, "not supported by gradbook"):
                call()

    def test_a_failed_assignment_changes_nothing(self):
        with self.assertRaises(ValueError):
            self.table.loc[5] = [1, 2, 3]
        self.assertEqual(self.table.to_dict("list"), {"a": [1, 2], "b": ["x", "y"]})

    def test_tables_share_nothing_that_can_change(self):
        source = np.zeros((2, 2))
        table = pd.DataFrame(source)
        source[0, 0] = table.values[0, 1] = table[0].values[1] = 9
        part = table[:1]
        part.iloc[0, 0] = 5
        self.assertEqual(table.values.tolist(), [[0, 0], [0, 0]])

    def test_pickles_and_copies(self):
        table = self.table.assign(c=self.table.b.astype("category")).set_index("a")
        for twin in (pickle.loads(pickle.dumps(table)), copy.deepcopy(table)):
            self.assertTrue(twin.equals(table))
        self.assertEqual(pickle.loads(pickle.dumps(table.b)).to_dict(), {1: "x", 2: "y"})


if __name__ == "__main__":
    unittest.main()
