"""The standard library behaves alike natively and in a browser, where gradbook supplies the operating system."""

import contextlib
import csv
import datetime
import errno
import glob
import gzip
import hashlib
import importlib
import io
import json
import logging
import os
import pickle
import random
import shutil
import sys
import tarfile
import tempfile
import threading
import time
import unittest
import uuid
import zipfile
from pathlib import Path

MODULES = """
    abc argparse array ast asyncio base64 bisect bz2 calendar cmath collections colorsys concurrent.futures
    configparser contextvars copy dataclasses decimal difflib dis doctest email.message enum filecmp fileinput fnmatch
    fractions functools gc getopt getpass gettext graphlib heapq hmac html.parser http.client importlib.metadata
    importlib.resources inspect ipaddress itertools locale logging.handlers math mimetypes multiprocessing numbers
    operator pdb pkgutil platform plistlib pprint pydoc queue re runpy sched secrets selectors shelve shlex signal
    socket statistics string struct subprocess sysconfig textwrap timeit tokenize tomllib traceback typing unicodedata
    unittest.mock urllib.request warnings wave weakref xml.etree.ElementTree zipimport zlib
""".split()


class InEmptyFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.enterContext(contextlib.chdir(self.folder))


class Files(InEmptyFolder):
    def test_text_and_bytes(self):
        with open("a.txt", "w", encoding="utf-8") as file:
            file.write("héllo\nwörld\n")
        with open("a.txt", "a") as file:
            print("more", file=file)
        with open("a.txt") as file:
            self.assertEqual(list(file), ["héllo\n", "wörld\n", "more\n"])
        with open("a.txt", "r+b") as file:
            file.seek(-5, os.SEEK_END)
            file.write(b"le")
            file.truncate()
            file.seek(2, os.SEEK_END)
            file.write(b"!")
        self.assertEqual(Path("a.txt").read_bytes(), "héllo\nwörld\nle\0\0!".encode())

    def test_encodings_and_line_ends(self):
        Path("a.csv").write_bytes(b'\xef\xbb\xbfa,b\r\n1,"x\r\ny"\r\n')
        with open("a.csv", encoding="utf-8-sig", newline="") as file:
            self.assertEqual(list(csv.DictReader(file)), [{"a": "1", "b": "x\r\ny"}])
        for encoding in ("utf-16", "cp1252", "iso8859-15"):
            Path("b").write_text("é€", encoding)
            self.assertEqual(Path("b").read_text(encoding), "é€")

    def test_csv_reads_back_what_it_writes(self):
        rows = [['say "hi"', " a, b ", "two\nlines", "back\\slash", ""], [""]]
        for settings in (
            {},
            {"dialect": "excel-tab"},
            {"quoting": csv.QUOTE_ALL, "skipinitialspace": True},
            {"quoting": csv.QUOTE_NONNUMERIC},
            {"escapechar": "\\", "doublequote": False},
        ):
            with self.subTest(**settings), open("a.csv", "w+", newline="") as file:
                csv.writer(file, **settings).writerows(rows)
                file.seek(0)
                self.assertEqual(list(csv.reader(file, **settings)), rows)
        self.assertEqual(list(csv.reader(['1.5,"2"', ""], quoting=csv.QUOTE_NONNUMERIC)), [[1.5, "2"], []])
        self.assertEqual(csv.Sniffer().sniff("a;b\n1;2\n").delimiter, ";")
        with self.assertRaises(csv.Error):
            list(csv.reader(['"open'], strict=True))

    def test_errors_have_their_kind_number_and_name(self):
        os.makedirs("full/inner")
        Path("file").touch()
        for action, path, kind, number in [
            (open, "missing", FileNotFoundError, errno.ENOENT),
            (open, "full", IsADirectoryError, errno.EISDIR),
            (os.mkdir, "file", FileExistsError, errno.EEXIST),
            (os.listdir, "file", NotADirectoryError, errno.ENOTDIR),
            (os.rmdir, "full", OSError, errno.ENOTEMPTY),
        ]:
            with self.subTest(path=path, kind=kind), self.assertRaises(kind) as caught:
                action(path)
            self.assertEqual(caught.exception.errno, number)

    def test_trees(self):
        Path("a/b").mkdir(parents=True)
        Path("a/b/c.txt").write_text("c")
        shutil.copytree("a", "copy")
        shutil.move("a/b", "moved")
        self.assertEqual(sorted(glob.glob("**/*.txt", recursive=True)), ["copy/b/c.txt", "moved/c.txt"])
        self.assertEqual([names for _, _, names in os.walk("copy")], [[], ["c.txt"]])
        self.assertEqual(Path("copy/../moved/c.txt").resolve(), self.folder / "moved/c.txt")
        Path("moved/c.txt").copy("d.txt")
        self.assertEqual(os.path.getsize("d.txt"), 1)
        shutil.rmtree("copy")
        self.assertEqual(sorted(os.listdir()), ["a", "d.txt", "moved"])

    def test_temporary_files(self):
        with tempfile.NamedTemporaryFile("w+") as file:
            file.write("kept")
            file.flush()
            self.assertEqual(Path(file.name).read_text(), "kept")
        self.assertFalse(os.path.exists(file.name))
        with tempfile.TemporaryFile() as file:
            pickle.dump({"a": [1.5]}, file)
            file.seek(0)
            self.assertEqual(pickle.load(file), {"a": [1.5]})

    def test_archives(self):
        data = random.randbytes(50_000) * 3
        Path("data").write_bytes(data)
        with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write("data", "in/data")
        with tarfile.open("a.tar.gz", "w:gz") as archive:
            archive.add("data", "in/data")
        for name in ("a.zip", "a.tar.gz"):
            shutil.unpack_archive(name, f"{name}.out")
            self.assertEqual(Path(f"{name}.out/in/data").read_bytes(), data)
        with gzip.open("a.gz", "wt") as file:
            json.dump({"é": [1, None]}, file)
        self.assertEqual(json.loads(gzip.decompress(Path("a.gz").read_bytes())), {"é": [1, None]})
        with open("data", "rb") as file:
            self.assertEqual(hashlib.file_digest(file, "sha1").digest(), hashlib.sha1(data).digest())

    def test_logging(self):
        handler = logging.FileHandler("log")
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        logger = logging.Logger("test")
        logger.addHandler(handler)
        logger.warning("loss %.1f", 0.25)
        handler.close()
        self.assertRegex(Path("log").read_text(), r"^\d{4}-\d\d-\d\d [\d:,]{12} WARNING loss 0.2\n$")


class Imports(InEmptyFolder):
    def test_standard_modules(self):
        for name in MODULES:
            with self.subTest(name):
                self.assertEqual(importlib.import_module(name).__name__, name)

    def test_a_module_written_just_now(self):
        sys.path.insert(0, str(self.folder))
        self.addCleanup(sys.path.remove, str(self.folder))
        source = 'def squares(n):\r\n    """Squarés."""\r\n    return [i * i for i in range(n) if i != 1]\r\n'
        Path("with_bom.py").write_bytes(source.encode("utf-8-sig"))
        Path("latin.py").write_bytes(f"# coding: latin-1\n{source}".encode("latin-1"))
        Path("broken.py").write_text("x = 1\nx +\n")
        for name in ("with_bom", "latin"):
            squares = importlib.import_module(name).squares
            self.assertEqual((squares(4), squares.__doc__), ([0, 4, 9], "Squarés."))
        with self.assertRaises(SyntaxError) as caught:
            importlib.import_module("broken")
        self.assertEqual(caught.exception.lineno, 2)


class System(unittest.TestCase):
    def test_clocks(self):
        clocks = (time.time, time.monotonic, time.perf_counter)
        before = [clock() for clock in clocks]
        time.sleep(0.05)
        for clock, start in zip(clocks, before, strict=True):
            self.assertGreater(clock() - start, 0.04)
        for name in ("time", "monotonic", "perf_counter", "process_time"):
            self.assertGreater(getattr(time, f"{name}_ns")(), 0)

    def test_dates(self):
        self.assertEqual(time.strftime("%Y-%m-%d %H:%M", time.gmtime(86400 * 365 + 60)), "1971-01-01 00:01")
        self.assertEqual(time.strftime("%H %z %%z", time.gmtime(0)), "00 +0000 %z")
        self.assertEqual(time.mktime(time.localtime(1_700_000_000)), 1_700_000_000)
        moment = datetime.datetime.fromtimestamp(1_700_000_000, datetime.UTC)
        self.assertEqual(moment.strftime("%d %b %Y, %a"), "14 Nov 2023, Tue")
        self.assertEqual(moment.astimezone(), moment)
        self.assertEqual(datetime.datetime.strptime("2024-02-29", "%Y-%m-%d").weekday(), 3)

    def test_malformed_json_numbers_are_errors(self):
        import json

        for text in ("2024-01-02", "[1e]", '{"a": .}'):
            self.assertRaises(json.JSONDecodeError, json.loads, text)
        self.assertEqual(json.loads("[-1, 2.5e1]"), [-1, 25.0])

    def test_random(self):
        self.assertEqual(random.Random(1).random(), 0.13436424411240122)
        self.assertEqual(len({os.urandom(16), os.urandom(16), uuid.uuid4().bytes, random.Random().randbytes(16)}), 4)

    def test_millions_of_references(self):
        self.assertEqual(len([None] * 3_000_000), 3_000_000)
        self.assertEqual(sum([float(index) for index in range(100_000)]), 4_999_950_000)

    def test_a_thread_cannot_start(self):
        with self.assertRaisesRegex(RuntimeError, "one thread"):
            threading.Thread(target=print).start()

    def test_redirection(self):
        with contextlib.redirect_stdout(io.StringIO()) as caught:
            print("é", 1)
        self.assertEqual(caught.getvalue(), "é 1\n")


class Recursion(unittest.TestCase):
    def test_ordinary_depth(self):
        def depth(n):
            return n and 1 + depth(n - 1)

        self.assertEqual(depth(900), 900)

    def test_runaway_recursion_is_an_error_even_with_a_high_limit(self):
        class Endless:
            def __getattr__(self, name):
                return self.other

            def __repr__(self):
                return f"{[Endless()]}"

            def __lt__(self, other):
                return sorted([Endless(), Endless()])

        def call():
            call()

        def generate():
            yield from generate()

        def nested():
            value = []
            for _ in range(20_000):
                value = [value]
            return value

        actions = {
            "call": call,
            "attribute": lambda: Endless().name,
            "repr": lambda: repr(Endless()),
            "sort": lambda: Endless() < Endless(),
            "generator": lambda: list(generate()),
            "nested repr": lambda: repr(nested()),
            "nested comparison": lambda: nested() == nested(),
        }
        self.addCleanup(sys.setrecursionlimit, sys.getrecursionlimit())
        for limit in (1000, 10_000):
            sys.setrecursionlimit(limit)
            for name, action in actions.items():
                with self.subTest(name, limit=limit), self.assertRaises(RecursionError):
                    action()


if __name__ == "__main__":
    unittest.main()
