"""What figures look like: their tick labels, their typeset text, their pixels and their size."""

import io
import math
import random
import re
import unittest
import zlib

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import colors, ticker

BLUE, WHITE, RED, BLACK = [31, 119, 180, 255], [255] * 4, [255, 0, 0, 255], [0, 0, 0, 255]


def svg(**options):
    file = io.StringIO()
    plt.savefig(file, format="svg", **options)
    return file.getvalue()


def texts():
    """With a bar between the runs of typeset text."""
    return [
        re.sub("<[^>]*>", "", text.replace("</tspan><tspan", "|<")) for text in re.findall("<text.*?</text>", svg())
    ]


def bare_axes():
    """An axes that fills a figure of 40 by 40 pixels."""
    axes = plt.figure(figsize=(1, 1), dpi=40).add_axes((0, 0, 1, 1))
    axes.axis("off")
    return axes


def pixels():
    return plt.gcf().canvas.buffer_rgba().tolist()


class FigureCase(unittest.TestCase):
    def tearDown(self):
        plt.close("all")
        plt.rcdefaults()


class Ticks(FigureCase):
    def labels(self, y, scale="linear"):
        plt.cla()
        plt.plot(y)
        plt.gca().set(xticks=[], yscale=scale)
        return " ".join(texts())

    def test_linear_ticks_are_round_and_short(self):
        for y, labels in [
            ([-1, 1], "−1.00 −0.75 −0.50 −0.25 0.00 0.25 0.50 0.75 1.00"),
            ([0, 60000], "0 10000 20000 30000 40000 50000 60000"),
            ([0, 5e6], "0 1 2 3 4 5 1e6"),
            ([1e6, 1e6 + 5], "0 1 2 3 4 5 +1e6"),
            ([2, 2], "1.900 1.925 1.950 1.975 2.000 2.025 2.050 2.075 2.100"),
            ([math.nan] * 2, "0.0 0.2 0.4 0.6 0.8 1.0"),
        ]:
            self.assertEqual(self.labels(y), labels)

    def test_log_ticks_suit_the_range(self):
        self.assertEqual(self.labels([0.01, 10], "log"), "10|−2 10|−1 10|0 10|1")
        self.assertEqual(self.labels([1e-12, 1e12], "log").replace("10|", ""), "−11 −8 −5 −2 1 4 7 10 13")
        self.assertEqual(self.labels([0.5, 2.3], "log"), "10|0 6|×|10|−1 2|×|10|0")
        self.assertEqual(self.labels([2.1, 2.6], "log"), "2.1 2.2 2.3 2.4 2.5 2.6")
        self.assertEqual(self.labels([-100, 100], "symlog"), "−10|2 −10|1 −10|0 0 10|0 10|1 10|2")

    def test_locators_and_formatters(self):
        axes = plt.gca()
        axes.plot([0, 3], [0, 1])
        axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
        self.assertEqual(texts(), "0 1 2 3 0% 20% 40% 60% 80% 100%".split())
        axes.xaxis.set_major_locator(ticker.MultipleLocator(1.5))
        axes.xaxis.set_major_formatter("{x} s")
        self.assertEqual(texts()[:3], ["0.0 s", "1.5 s", "3.0 s"])
        self.assertEqual(axes.get_xticks().tolist(), [-1.5, 0, 1.5, 3, 4.5])

    def test_labels_are_styled_one_by_one(self):
        plt.bar(["a", "b"], [1, 2])
        plt.gca().get_xticklabels()[1].set_color("r")
        self.assertEqual(re.findall('fill="#ff0000"[^>]*>([^<]*)', svg()), ["b"])

    def test_dates(self):
        from datetime import date

        plt.plot([date(2020, 1, 1), date(2023, 1, 1)], [0, 1])
        self.assertEqual(texts()[:3], ["2020-01", "2020-07", "2021-01"])


class Mathtext(FigureCase):
    def test_what_is_typeset(self):
        note = bare_axes().text(0, 0, "")
        for source, runs in [
            (r"loss $\alpha_i^2$", "loss |α|i|2"),
            (r"$\frac{1}{N}\sum x \leq \mathbb{R}$", "1|N|∑|x|≤|ℝ"),
            (r"$\text{a <b>} \log x$", "a &lt;b&gt;log|x"),
            (r"\$5 or $6", "$5 or $6"),
            (r"$\unknown$", r"$\unknown$"),
            ("$" + "{" * 9999 + "$", "$" + "{" * 9999 + "$"),
            ("</text>&\0", "&lt;/text&gt;&amp;\ufffd"),
        ]:
            note.set_text(source)
            self.assertEqual(texts(), [runs])

    def test_an_exponent_is_raised_and_small(self):
        bare_axes().text(0, 0, "$x^2$")
        self.assertEqual(
            re.findall(r'<tspan x="[^"]*" y="([^"]*)" font-size="([^"]*)"', svg()), [("72", "10"), ("68.2", "7")]
        )


class Pixels(FigureCase):
    def test_a_png_has_the_size_and_the_text(self):
        bare_axes().text(0.5, 0.5, "█", fontsize=40, color="r", ha="center", va="center")
        file = io.BytesIO()
        plt.savefig(file, dpi=80, transparent=True)
        image = plt.imread(io.BytesIO(file.getvalue()))
        self.assertEqual((image.shape, image[40, 40].tolist(), float(image[0, 0, 3])), ((80, 80, 4), [1, 0, 0, 1], 0))

    def test_a_pdf_has_the_size_and_the_shapes(self):
        bare_axes().add_patch(plt.Rectangle((0, 0), 0.5, 1, color="r", linewidth=0))
        file = io.BytesIO()
        plt.savefig(file, format="pdf")
        self.assertRegex(file.getvalue(), rb"(?s)^%PDF-.*/MediaBox \[0 0 72 72\]")
        content = zlib.decompress(re.search(rb"(?s)stream\n(.*)\nendstream", file.getvalue())[1])
        self.assertRegex(content, rb"1 0 0 rg\s.* RG\s0 72 m\s36 72 l\s36 0 l\s0 0 l\sh\sf\*")

    def test_contour_lines_break_for_their_labels(self):
        lines = bare_axes().contour([[0, 2]] * 9, [1], colors="r")
        self.assertNotEqual(pixels()[20][20], WHITE)
        lines.clabel(fmt={1: "     "})
        self.assertEqual([pixels()[row][20] == WHITE for row in (2, 20)], [False, True])

    def test_a_jpeg(self):
        bare_axes().figure.set_facecolor("r")
        file = io.BytesIO()
        plt.savefig(file, format="jpg")
        np.testing.assert_allclose(plt.imread(io.BytesIO(file.getvalue()))[20, 20].tolist(), RED[:3], atol=2)

    def test_an_image_has_mapped_colours_in_their_places(self):
        axes = bare_axes()
        axes.imshow([[-5, 0.5], [9, math.nan]], cmap=plt.get_cmap("gray_r").with_extremes(bad="r"), vmin=0, vmax=1)
        self.assertEqual([pixels()[y][x] for y in (5, 35) for x in (5, 35)], [WHITE, [127] * 3 + [255], BLACK, RED])
        axes.invert_xaxis()
        self.assertEqual(pixels()[35][5], RED)

    def test_a_large_image_is_averaged_down(self):
        bare_axes().imshow(np.tile([[0, 1], [1, 0]], (200, 200)), cmap="gray")
        self.assertEqual(pixels()[20][20], [128, 128, 128, 255])

    def test_an_uneven_mesh(self):
        bare_axes().pcolormesh([0, 3, 4], [0, 1], [[0, 1]], cmap=colors.ListedColormap(["k", "r"]))
        self.assertEqual(pixels()[20][29:31], [BLACK, RED])

    def test_shapes_stop_at_their_axes(self):
        axes = bare_axes()
        axes.set_position((0, 0, 0.5, 1))
        axes.add_patch(plt.Circle((0, 0), 1e9))
        self.assertEqual(pixels()[20][19:21], [BLUE, WHITE])

    def test_filled_contours_leave_holes(self):
        x = np.linspace(-1, 1, 21)
        bare_axes().contourf(np.hypot(x, x[:, None]), [0.3, 0.7], colors="r")
        self.assertEqual([pixels()[20][x] for x in (1, 10, 20)], [WHITE, RED, WHITE])

    def test_nearer_faces_hide_farther_ones(self):
        axes = plt.figure(figsize=(1, 1), dpi=40).add_axes((0, 0, 1, 1), projection="3d")
        axes.bar3d([0, 0], [0, 0], [2, 0], 1, 1, 1, color=["r", "k"], shade=False)
        for elevation, seen in ((90, RED), (-90, BLACK)):
            axes.view_init(elevation)
            self.assertEqual(pixels()[20][20], seen)

    def test_later_markers_cover_earlier_ones_in_a_crowd(self):
        bare_axes().scatter(np.zeros(6000), np.zeros(6000), s=900, c=np.arange(6000) == 5999, cmap="bwr")
        self.assertEqual(pixels()[20][20], RED)


class Lines(FigureCase):
    def path(self):
        return re.search('<path d="([^"]*)" fill="none" stroke="#1f77b4"', svg())[1]

    def test_a_line_breaks_where_it_is_not_finite(self):
        plt.plot([0, 1, math.nan, 1, 0, math.inf, 0, 1])
        self.assertEqual(re.sub("[^A-Z]", "", self.path()), "MLMLML")

    def test_many_points_stay_small_and_keep_their_spike(self):
        x, y = np.random.default_rng(1).random((2, 200_000))
        y[65_432] = 10
        plt.plot(y)
        plt.scatter(x * len(x), y, s=4)
        plt.plot(x[:40_000] * len(x), y[:40_000], "r")
        self.assertLess(len(svg()), 300_000)
        # The top of the data, a margin below the top of the axes.
        self.assertIn(" 53.57 ", self.path())

    def test_a_legend_avoids_the_line(self):
        for y, side in (([1, 0], range(350, 460)), ([0, 1], range(100))):
            plt.cla()
            plt.plot(y, label="loss")
            plt.legend()
            self.assertIn(int(re.findall(r'<text x="(\d+)', svg())[-1]), side)

    def test_any_numbers_give_a_figure(self):
        awkward = [0, 1, -1, 1 + 1e-12, 1e-320, 1e-290, 1e18, 1.7e308, -1.7e308, math.nan, math.inf]
        choose = random.Random(2)
        for round in range(40):
            x, y = (choose.choices(awkward, k=round % 4) for _ in range(2))
            axes = plt.figure(figsize=(2, choose.choice([0.02, 1, 5])), dpi=20).gca()
            axes.plot(x, y, "o--")
            axes.bar(x, y)
            axes.quiver(x, y, y, x)
            axes.set_yscale(choose.choice(["linear", "log", "symlog", "logit"]))
            self.assertNotRegex(svg(bbox_inches=choose.choice([None, "tight"])), r"NaN|inf|\d{12}[ \"]")
            self.assertEqual(len(pixels()[0]), 40)
            start, end = axes.get_ylim()
            self.assertTrue(0 < abs(end - start) < math.inf, (x, y))


if __name__ == "__main__":
    unittest.main()
