"""matplotlib.pyplot and IPython.display, checked through the SVG and the messages that they produce."""

import contextlib
import io
import math
import os
import re
import tempfile
import unittest

import _gradbook_host
import matplotlib.pyplot as plt
from IPython import display
from matplotlib_inline import backend_inline

BLUE, ORANGE = "#1f77b4", "#ff7f0e"


class Array:
    """Offers nothing but tolist."""

    def __init__(self, items):
        self.items = items

    def tolist(self):
        return self.items


def svg():
    file = io.StringIO()
    plt.savefig(file, format="svg")
    return file.getvalue()


def texts():
    return re.findall(r"<text[^>]*>([^<]*)", svg())


class FigureCase(unittest.TestCase):
    def tearDown(self):
        plt.close("all")
        plt.rcdefaults()

    def assert_close(self, found, expected):
        self.assertEqual([round(value, 6) for value in found], list(expected))


class Lines(FigureCase):
    def test_limits_have_margins_and_ticks_are_round(self):
        plt.plot([0, 10], [0, 1])
        self.assert_close(plt.axis(), [-0.5, 10.5, -0.05, 1.05])
        self.assertEqual(texts(), "0 2 4 6 8 10 0.0 0.2 0.4 0.6 0.8 1.0".split())

    def test_format_strings(self):
        dashed, dots, named = plt.plot([1, 2], "r--", [1, 2], [3, 4], "o", [5, 6], "green")
        self.assertEqual((dashed.get_color(), dashed.get_linestyle()), ("r", "--"))
        self.assertEqual((dots.get_color(), dots.get_linestyle(), dots.get_marker()), (BLUE, "None", "o"))
        self.assertEqual(named.get_color(), "green")
        self.assertRegex(svg(), 'stroke="#ff0000".*stroke="#008000"')
        self.assertEqual(svg().count("stroke-dasharray"), 1)

    def test_each_column_is_a_line_in_the_next_colour(self):
        lines = plt.plot(range(3), Array([[1, 4], [2, 5], [3, 6]]), label=["train", "test"])
        self.assertEqual([line.get_ydata().tolist() for line in lines], [[1, 2, 3], [4, 5, 6]])
        self.assertEqual([line.get_color() for line in lines], [BLUE, ORANGE])
        plt.legend()
        self.assertEqual(texts()[-2:], ["train", "test"])

    def test_a_list_of_arrays_with_one_value_each(self):
        for wrap in (Array, lambda value: Array([value])):
            (line,) = plt.plot([wrap(1.5), wrap(2.5)])
            self.assertEqual(line.get_xydata().tolist(), [[0, 1.5], [1, 2.5]])
        (line,) = plt.plot([-5, Array([1.5])])
        self.assertEqual(line.get_ydata().tolist(), [-5, 1.5])

    def test_data_is_copied(self):
        losses = [3.0, 2.0]
        (line,) = plt.plot(losses)
        losses.append(1.0)
        self.assertEqual(line.get_ydata().tolist(), [3, 2])

    def test_limits_follow_set_data_until_they_are_fixed(self):
        (line,) = plt.plot([], [])
        line.set_data([0, 100], [0, 20])
        self.assert_close(plt.xlim(), [-5, 105])
        plt.ylim(bottom=0)
        line.set_data([0, 200], [0, 50])
        self.assert_close(plt.axis(), [-10, 210, 0, 21])

    def test_gaps_do_not_count_towards_limits(self):
        plt.plot([0, None, math.nan, math.inf, 10])
        self.assert_close(plt.ylim(), [-0.5, 10.5])

    def test_log_scales(self):
        plt.loglog([1, 100], [1e-2, 1])
        self.assertEqual(re.findall(r">10</tspan><tspan[^>]*>([^<]*)", svg()), ["0", "1", "2", "−2", "−1", "0"])

    def test_a_level_line_leaves_x_alone(self):
        plt.plot([10, 20], [0, 1])
        plt.axhline(2)
        self.assert_close(plt.axis(), [9.5, 20.5, -0.1, 2.1])


class Shapes(FigureCase):
    def test_bars_name_their_categories_and_stand_on_zero(self):
        plt.bar(["coat", "bag"], [2, 4])
        self.assertEqual(texts()[:2], ["coat", "bag"])
        self.assert_close(plt.axis(), [-0.49, 1.49, 0, 4.2])

    def test_hist(self):
        counts, edges, _ = plt.hist([0, 1, 1, 2, 4, math.nan], bins=4)
        self.assertEqual((counts.tolist(), edges.tolist()), ([1, 2, 1, 1], [0, 1, 2, 3, 4]))
        self.assertEqual(plt.hist([0, 1, 2, 3], bins=[0, 1, 3], density=True)[0].tolist(), [0.25, 0.375])
        self.assertEqual(plt.hist([[0, 1], [1, 1, 1]], bins=2, label=["a", "b"])[0].tolist(), [[1, 1], [0, 3]])

    def test_scatter_maps_numbers_to_colours(self):
        plt.scatter([0, 1], [0, 1], c=[5, 9])
        self.assertRegex(svg(), 'fill="#440154".*fill="#fde725"')

    def test_images(self):
        for data in ([[0, 1, 2], [3, 4, 5]], [[[0]] * 3] * 2, Array([[[0.0, 0.5, 1.0]] * 3] * 2)):
            plt.cla()
            plt.imshow(data, cmap=plt.cm.gray_r)
            self.assertEqual(plt.axis("off"), (-0.5, 2.5, 1.5, -0.5))
            self.assertEqual(svg().count("data:image/png"), 1)
            self.assertEqual(texts(), [])

    def test_integer_and_float_rgb_agree(self):
        image = plt.imshow([[[255, 0, 51]]])
        from_integers = svg()
        image.set_data([[[1, 0, 0.2]]])
        self.assertEqual(svg(), from_integers)


class Grids(FigureCase):
    def test_indexing(self):
        figure, axes = plt.subplots(2, 3)
        self.assertEqual((axes.shape, axes[0].shape, axes[:, 1].shape, len(axes)), ((2, 3), (3,), (2,), 2))
        self.assertIs(axes[1, -1], axes[1][2])
        for flat in (axes.flat, axes.flatten(), axes.ravel(), [each for row in axes for each in row]):
            self.assertEqual(list(flat), figure.axes)
        with self.assertRaises(IndexError):
            axes[2]

    def test_squeeze(self):
        self.assertIs(plt.subplots()[1], plt.gca())
        self.assertEqual(plt.subplots(3, 1)[1].shape, (3,))
        self.assertEqual(plt.subplots(squeeze=False)[1].shape, (1, 1))

    def test_shared_axes_have_one_range_and_one_set_of_labels(self):
        _, (left, right) = plt.subplots(1, 2, sharey=True)
        left.plot([0, 100])
        right.plot([100, 200])
        self.assert_close(left.get_ylim(), [-10, 210])
        self.assertEqual(texts().count("200"), 1)
        left.cla()
        right.set_ylim(0, 5)
        self.assertEqual(left.get_ylim(), (0, 5))

    def test_subplot_returns_to_an_existing_axes(self):
        first = plt.subplot(1, 2, 1)
        self.assertIsNot(plt.subplot(122), first)
        self.assertIs(plt.subplot(121), first)
        self.assertIs(plt.gca(), first)

    def test_figures_are_numbered_and_closed(self):
        first, second = plt.figure(), plt.figure()
        self.assertIs(plt.figure(1), first)
        plt.close()
        self.assertIs(plt.gcf(), second)
        self.assertEqual(plt.get_fignums(), [2])


class Labels(FigureCase):
    def test_set_and_clear(self):
        axes = plt.gca()
        axes.set(title="T", xlabel="X", ylabel="Y", xticklabels=["a", "b"], xticks=[0, 1], yticks=[])
        plt.suptitle("S")
        plt.text(0.5, 0.5, "note")
        self.assertEqual(texts(), ["a", "b", "X", "Y", "T", "note", "S"])
        axes.get_xaxis().set_visible(False)
        self.assertEqual(texts(), ["Y", "T", "note", "S"])
        axes.cla()
        self.assertEqual(texts(), ["0.0", "0.2", "0.4", "0.6", "0.8", "1.0", "S"])

    def test_text_stays_text(self):
        plt.title("<b>&</b>")
        self.assertIn("&lt;b&gt;&amp;&lt;/b&gt;", texts())

    def test_rc_params(self):
        plt.rcParams["figure.figsize"] = (2, 1)
        self.assertIn('width="144pt" height="72pt"', svg())

    def test_savefig_writes_a_file(self):
        plt.plot([1, 2])
        with tempfile.TemporaryDirectory() as folder:
            plt.savefig(os.path.join(folder, "loss.svg"))
            with open(os.path.join(folder, "loss.svg"), encoding="utf-8") as file:
                self.assertEqual(file.read(), svg())
            with self.assertRaisesRegex(NotImplementedError, "'eps' is not supported"):
                plt.savefig(os.path.join(folder, "loss.eps"))
            self.assertEqual(os.listdir(folder), ["loss.svg"])


class Errors(FigureCase):
    def test_what_is_unsupported_says_so(self):
        for error, call in [
            (AttributeError, lambda: plt.streamplot),
            (AttributeError, lambda: plt.gca().specgram),
            (AttributeError, lambda: display.Audio),
            (AttributeError, lambda: plt.cm.flag),
            (KeyError, lambda: plt.rcParams.update({"text.usetex": True})),
            (NotImplementedError, lambda: plt.plot([1], gapcolor="r")),
            (NotImplementedError, lambda: plt.legend(["a"], draggable=True)),
            (NotImplementedError, lambda: plt.subplots(gridspec_kw={"depth": 1})),
            (NotImplementedError, lambda: plt.figure(linewidth=2)),
            (NotImplementedError, lambda: plt.axis("off", emit=False)),
            (NotImplementedError, lambda: plt.xlim(0, 1, auto=True)),
            (ValueError, lambda: plt.xscale("asinh")),
            (ValueError, lambda: plt.scatter([1], [1], linestyle="--")),
            (ValueError, lambda: plt.imshow([[1]], cmap="flag")),
            (ValueError, lambda: plt.subplot(projection="mollweide")),
            (ValueError, lambda: backend_inline.set_matplotlib_formats("pdf")),
        ]:
            with self.assertRaisesRegex(error, "is not supported"):
                call()

    def test_bad_input_fails_at_the_call_and_adds_nothing(self):
        plt.gca()
        before = svg()
        for message, call in [
            ("same first dimension", lambda: plt.plot([1, 2], [1])),
            ("differ in length", lambda: plt.plot([[1, 2], [3]])),
            ("not a colour", lambda: plt.plot([1], color="blurple")),
            ("same size", lambda: plt.scatter([1, 2], [1])),
            ("Invalid shape", lambda: plt.imshow([1, 2])),
            ("must be finite", lambda: plt.ylim(0, math.nan)),
            ("2 ticks but 1 labels", lambda: plt.xticks([1, 2], ["a"])),
            ("no subplot 3", lambda: plt.subplot(1, 2, 3)),
        ]:
            with self.assertRaisesRegex((ValueError, TypeError), message):
                call()
        self.assertEqual(svg(), before)


class Display(FigureCase):
    def setUp(self):
        self.sent = []
        self.replace(
            "display", lambda bundle, display_id=None, update=False: self.sent.append((bundle, display_id, update))
        )
        self.replace("clear_output", lambda wait: self.sent.append(("clear", wait)))
        self.replace("is_notebook", lambda: True)

    def replace(self, name, function):
        self.addCleanup(setattr, _gradbook_host, name, getattr(_gradbook_host, name))
        setattr(_gradbook_host, name, function)

    def end_cell(self):
        for callback in _gradbook_host.after_cell_callbacks:
            callback()

    def test_a_cell_shows_its_figures_once(self):
        plt.plot([1, 2])
        self.end_cell()
        self.end_cell()
        ((bundle, _, _),) = self.sent
        self.assertEqual(bundle["text/plain"], "<Figure size 640x480 with 1 Axes>")
        self.assertTrue(bundle["image/svg+xml"].startswith("<svg"))

    def test_a_broken_figure_fails_one_cell_only(self):
        plt.plot([1, 2])[0].set_ydata([1])
        with self.assertRaisesRegex(ValueError, "same length"):
            self.end_cell()
        self.assertEqual(plt.get_fignums(), [])

    def test_a_handle_updates_a_figure(self):
        figure, axes = plt.subplots()
        handle = display.display(figure, display_id=True)
        axes.plot([1, 2])
        handle.update(figure)
        self.assertEqual(
            [message[1:] for message in self.sent], [(handle.display_id, False), (handle.display_id, True)]
        )
        self.assertEqual([BLUE in message[0]["image/svg+xml"] for message in self.sent], [False, True])

    def test_display_then_clear_ends_with_the_figure(self):
        figure, axes = plt.subplots()
        axes.plot([1, 2])
        display.display(figure)
        display.clear_output(wait=True)
        self.end_cell()
        self.assertEqual(self.sent[1:], [("clear", True), self.sent[0]])

    def test_a_script_says_once_how_to_see_figures(self):
        self.replace("is_notebook", lambda: False)
        with contextlib.redirect_stderr(io.StringIO()) as stderr:
            for _ in range(2):
                plt.plot([1, 2])
                plt.show()
        self.assertEqual((self.sent, stderr.getvalue().count("savefig")), ([], 1))

    def test_figures_can_be_shown_as_png(self):
        self.addCleanup(backend_inline.set_matplotlib_formats)
        backend_inline.set_matplotlib_formats("png")
        display.display(plt.subplots(figsize=(1, 1))[0])
        self.assertEqual(sorted(self.sent[0][0]), ["image/png", "text/plain"])
        self.assertTrue(self.sent[0][0]["image/png"].startswith("iVBORw0KGgo"))

    def test_formulas_pictures_and_data(self):
        picture = b"\x89PNG"
        display.display(display.Math("x^2"), display.Image(picture), display.Image(picture, width=9), display.JSON([1]))
        formula, bare, sized, data = (message[0] for message in self.sent)
        self.assertEqual((formula["text/latex"], bare["image/png"]), ("$\\displaystyle x^2$", "iVBORw=="))
        self.assertEqual(sized["text/html"], '<img src="data:image/png;base64,iVBORw==" width="9">')
        self.assertEqual(data["application/json"], "[\n  1\n]")

    def test_markup(self):
        display.display(display.HTML("<b>a</b>"), display.Markdown("*a*"), display.SVG(b"<svg/>"))
        kinds = ["text/html", "text/markdown", "image/svg+xml"]
        shown = [message[0][kind] for message, kind in zip(self.sent, kinds, strict=True)]
        self.assertEqual(shown, ["<b>a</b>", "*a*", "<svg/>"])


if __name__ == "__main__":
    unittest.main()
