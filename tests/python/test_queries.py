"""What a front end can ask of the kernel: completion, inspection, variables, and whether code is complete."""

import collections
import contextlib
import io
import os
import sys
import tempfile
import unittest

from _gradbook_runner import answer

SETUP = '''
import os.path
def area(width: int, height=2, *, unit="m") -> int:
    """Multiply them.

    Nothing more.
    """
class Shape:
    "A shape."
    sides = 4
    def __init__(self, name=""): self.name = name
    @property
    def costly(self): touched.append("costly"); print("noise"); return "text"
    def scale(self, factor): ...
touched = []
shapes = [Shape()]
table = {"alpha": Shape(), "also": 2, 3: 4}
'''


class KernelTest(unittest.TestCase):
    """Each test has a `__main__` of its own."""

    def setUp(self) -> None:
        main = type(sys)("__main__")
        self.addCleanup(sys.modules.__setitem__, "__main__", sys.modules["__main__"])
        sys.modules["__main__"] = main
        self.names = main.__dict__
        exec(SETUP, self.names)

    def ask(self, kind: str, marked: str) -> dict:
        """The cursor is at the `|`, or at the end."""
        cursor = marked.index("|") if "|" in marked else len(marked)
        return answer({"type": kind, "code": marked.replace("|", ""), "cursor": cursor})


class Completion(KernelTest):
    def offers(self, marked: str) -> dict[str, str]:
        return {match["text"]: match["kind"] for match in self.ask("complete", marked)["matches"]}

    def test_names_builtins_and_keywords(self) -> None:
        self.assertEqual(self.offers("1 + are"), {"area": "function"})
        self.assertEqual(self.offers("Sha"), {"Shape": "class"})
        self.assertEqual(self.offers("whi"), {"while": "keyword"})
        self.assertEqual(self.offers("not_run_yet = 1\nnot_r"), {"not_run_yet": "variable"})
        self.assertIn("zip", self.offers("%time zi"))

    def test_the_range_is_what_was_typed(self) -> None:
        reply = self.ask("complete", "x = 'é😀'; os.pa| + 1")
        self.assertEqual((reply["start"], reply["end"]), (13, 15))

    def test_attributes_through_subscripts(self) -> None:
        expected = {"costly": "property", "name": "property", "scale": "function", "sides": "property"}
        self.assertEqual(self.offers("shapes[-1]."), expected)
        self.assertEqual(self.offers("table['alpha'].sc"), {"scale": "function"})
        self.assertEqual(self.offers("'a b'.upp"), {"upper": "function"})
        self.assertEqual(self.offers("os.path.splite"), {"splitext": "function"})
        self.assertIn("__init__", self.offers("Shape.__in"))

    def test_nothing_is_called_changed_or_printed(self) -> None:
        self.names["counts"] = collections.defaultdict(list)
        for code in ("shapes[0].co", "shapes.pop().", "counts['new'].", "touched.append(1).shapes."):
            self.ask("complete", code)
        self.assertEqual((self.names["touched"], len(self.names["shapes"]), self.names["counts"]), ([], 1, {}))
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            self.assertIn("upper", self.offers("shapes[0].costly."))
        self.assertEqual(printed.getvalue(), "")

    def test_nothing_in_comments_or_after_the_unknown(self) -> None:
        for code in ("x = 1  # are", "absent.", "1.", "shapes[9]."):
            self.assertEqual(self.offers(code), {}, code)

    def test_arguments_come_first(self) -> None:
        self.assertEqual(list(self.offers("area(')', [1],\n     "))[:3], ["height=", "unit=", "width="])
        self.assertNotIn("height=", self.offers("area(1 + he"))

    def test_imports(self) -> None:
        self.assertEqual(self.offers("import os, matplotlib.pyp"), {"pyplot": "module"})
        self.assertEqual(self.offers("from IPython import dis"), {"display": "module"})
        self.assertEqual(self.offers("from os import path, getcwdb"), {"getcwdb": "function"})
        self.assertEqual(self.offers("import textwr"), {"textwrap": "module"})

    def test_keys_paths_and_magics(self) -> None:
        self.assertEqual(self.offers("table['al|']"), {"alpha": "key", "also": "key"})
        self.assertEqual(self.offers("%%ti"), {"%%time": "magic", "%%timeit": "magic"})
        with tempfile.TemporaryDirectory() as folder:
            os.mkdir(f"{folder}/my data")
            open(f"{folder}/my notes.txt", "w").close()
            self.assertEqual(self.offers(f'open("{folder}/my '), {"my data/": "path", "my notes.txt": "path"})


class Inspection(KernelTest):
    def test_a_function(self) -> None:
        reply = self.ask("inspect", "ar|ea")
        self.assertEqual(reply["signature"], "area(width, height=2, *, unit='m')")
        self.assertEqual(
            (reply["found"], reply["name"], reply["doc"]), (True, "area", "Multiply them.\n\nNothing more.")
        )

    def test_the_call_around_the_cursor(self) -> None:
        for code, signature in [
            ("Shape(", "Shape(name='')"),
            ("print(shapes[0].scale(len(table), '(', (table|", "scale(factor)"),
            ("area(Sha|pe())", "Shape(name='')"),
            ("if (Shape|):", "Shape(name='')"),
            ("shapes", ""),
        ]:
            reply = self.ask("inspect", code)
            self.assertEqual((reply["found"], reply["signature"]), (True, signature), code)

    def test_a_native_function_shows_nothing_of_rusts(self) -> None:
        reply = self.ask("inspect", "len(")
        self.assertEqual((reply["signature"], reply["doc"][:6]), ("len(...)", "Return"))
        self.assertEqual(self.ask("inspect", "'a'.split(")["signature"], "split(...)")

    def test_what_is_not_there(self) -> None:
        for code in ("", "absent(", "area.absent", "# area", "'area"):
            self.assertFalse(self.ask("inspect", code)["found"], code)


class Completeness(KernelTest):
    def test_statuses(self) -> None:
        samples = {
            "complete": ["", "x = 1", "f(1,\n  2)", "if x:\n    y\n", "if x:\n    y\n    ", "if x: y", "1 # a:", "x?",
                         "'''\n  a'''", "%time f()", "%%time\nx\n", "x = '#:'", "x = 1 + \\\n  2", "!ls"],
            "incomplete": ["f(1,", "if x:", "if x:  # why", "if x:\n    y", "'''a", "x = \\", "@cached", "%%time\nx",
                           "if x:\n    f(1,\n2)", "x = ['(',\n\n"],
            "invalid": ["x = = 1", "'a", "f(1))", "if x:\n"],
        }  # fmt: skip
        for status, codes in samples.items():
            for code in codes:
                self.assertEqual(self.ask("is_complete", code)["status"], status, code)

    def test_indents(self) -> None:
        for code, width in [
            ("def f():", 4),
            ("def f():\n    x", 4),
            ("def f():\n    return", 0),
            ("f(", 4),
            ("'''", 0),
        ]:
            self.assertEqual(self.ask("is_complete", code)["indent"], " " * width, code)


class Variables(KernelTest):
    def listed(self, code: str = "") -> dict[str, dict]:
        exec(code, self.names)
        return {entry["name"]: entry for entry in answer({"type": "variables"})["variables"]}

    def test_data_alone_is_listed(self) -> None:
        listed = self.listed("_private = 1; count = 3")
        self.assertEqual(list(listed), ["touched", "shapes", "table", "count"])
        self.assertEqual(listed["count"], {"name": "count", "type": "int", "summary": "3"})

    def test_summaries_are_one_short_line_whatever_the_value(self) -> None:
        code = "class Bad:\n  def __repr__(self): 1 / 0\nbad = Bad(); long = list(range(10**5)); text = 'a\\n' * 999"
        listed = self.listed(code + "; huge = 10**9999; loop = []; loop.append(loop); pairs = dict(b=1, a=2)")
        for entry in listed.values():
            self.assertRegex(entry["summary"], r"\A.{1,120}\Z")
        self.assertEqual(listed["long"]["summary"], "[0, 1, 2, 3, 4, 5, ...]")
        self.assertEqual(listed["pairs"]["summary"], "{'b': 1, 'a': 2}")

    def test_arrays(self) -> None:
        listed = self.listed(
            "import numpy\nfrom mxnet import nd, np\n"
            "small = np.array([[1, float('inf')], [-2, 4]]); wide = nd.arange(6400).reshape((2, 32, 100, 1))\n"
            "flags = numpy.array([True, False]); one = np.array(2.5)\n"
            "count = numpy.array([123456789]); empty = np.zeros((0, 3)); held = [small]"
        )
        heat = {"rows": 2, "columns": 2, "values": [1, float("inf"), -2, 4], "min": -2, "max": 4}
        expected = {"shape": (2, 2), "dtype": "float32", "device": "cpu(0)", "heat": heat}
        self.assertEqual({key: listed["small"][key] for key in expected}, expected)
        wide = listed["wide"]["heat"]
        self.assertEqual((wide["rows"], wide["columns"], wide["values"][:2], wide["values"][25]), (32, 25, [0, 4], 100))
        self.assertEqual((listed["flags"]["device"], listed["flags"]["heat"]["values"]), ("cpu", [1, 0]))
        summaries = [listed[name]["summary"] for name in ("one", "count", "empty", "held")]
        self.assertEqual(summaries, ["2.5", "123456789", "float32[0, 3]", "[float32[2, 2]]"])
        self.assertEqual(set(answer({"type": "variables"})["memory"]), {"bytes_in_use", "bytes_pooled"})

    def test_looking_does_not_disturb_autograd(self) -> None:
        self.listed(
            "from mxnet import autograd, np\nx = np.ones(3); x.attach_grad()\nwith autograd.record(): y = x * x"
        )
        self.names["y"].backward()
        self.assertEqual(self.names["x"].grad.tolist(), [2, 2, 2])


if __name__ == "__main__":
    unittest.main()
