"""The commands that `!` has in a browser. Natively they run here too, on real files."""

import io
import os
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

from _gradbook_shell import interpreter


def run(line):
    output = io.StringIO()
    return interpreter.run(line, output), output.getvalue()


class Shell(unittest.TestCase):
    def setUp(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.addCleanup(os.chdir, os.getcwd())
        os.makedirs(f"{folder}/work/my data")
        os.chdir(f"{folder}/work")
        Path("rows.csv").write_text("".join(f"{number},é\n" for number in range(12)))
        Path("my data/a.txt").write_text("a b")
        Path(".hidden").touch()

    def test_output(self):
        for line, expected in {
            "ls": "my data\nrows.csv\n",
            "ls -AF": ".hidden\nmy data/\nrows.csv\n",
            "ls *.csv my\\ data": "rows.csv\n\nmy data:\na.txt\n",
            "cat 'my data'/*.txt \"my data/a.txt\"": "a ba b",
            "head -2 rows.csv # two": "0,é\n1,é\n",
            "head rows.csv | tail -n 1": "9,é\n",
            "head -n -11 rows.csv; tail -n +12 rows.csv; tail -n 0 rows.csv": "0,é\n11,é\n",
            "head -c 2 rows.csv; tail -c1 my*/a.txt": "0,b",
            "wc rows.csv && cat my*/a.txt | wc -w": "12 12 62 rows.csv\n2\n",
            "echo '*' '|' \"$USER_UNSET\"x > f; echo y >> f; cat -n f": "     1\t* | x\n     2\ty\n",
            "cat absent 2> /dev/null || echo no": "no\n",
            "mkdir -p a/b && cp -r my* a && mv rows.csv a/b && rm -rf my*": "",
            "cd a && ls b my*": "b:\nrows.csv\n\nmy data:\na.txt\n",
        }.items():
            self.assertEqual(run(line), (0, expected), line)
        self.assertEqual(os.path.basename(os.getcwd()), "work")
        self.assertRegex(run("ls -lh a/b")[1], r"^-rw.* 62 .* rows.csv\n$")

    def test_failures_say_why(self):
        for line, status, reason in [
            ("cat absent && echo more", 1, "cat: absent: No such file or directory"),
            ("nvidia-smi", 127, "command not found"),
            ("ls -Z", 1, "supports only"),
            ("head -n x rows.csv", 1, "not a count"),
            ("echo $(ls)", 2, "does not support"),
            ("echo 'open", 2, "unmatched"),
            ("rm -rf .", 1, "refusing"),
            ("unzip rows.csv", 1, "not a zip file"),
        ]:
            found, printed = run(line)
            self.assertEqual((found, reason in printed, "more" in printed), (status, True, False), printed)

    def test_archives_stay_in_their_folder(self):
        with zipfile.ZipFile("a.zip", "w") as archive:
            archive.writestr("../../zipped", "z")
        with tarfile.open("a.tgz", "w:gz") as archive:
            archive.add("rows.csv", "in/rows.csv")
            archive.add("rows.csv", "../tarred")
        self.assertEqual(run("unzip -q a.zip -d out && cat out/zipped"), (0, "z"))
        self.assertIn("there already", run("unzip a.zip -d out")[1])
        self.assertIn("outside the destination", run("tar xzf a.tgz")[1])
        self.assertEqual((os.listdir(".."), os.listdir("in")), (["work"], ["rows.csv"]))


if __name__ == "__main__":
    unittest.main()
