"""`!command`, the magics like it, and `subprocess`, in the system's shell."""

import os
import signal

from binary import PATIENCE
from mock_web import WebCase


class Shell(WebCase):
    def test_commands_see_python_values_and_give_their_lines(self):
        printed = self.cells(
            "name = 'a b'\nfor n in range(2):\n    !echo {n + 1} $name '$name' ${{HOME:+set}} {unknown} >&2",
            "lines = !printf 'x\\ny\\n'; exit 3\nlines, lines.s, _exit_code",
            "def f(local):\n    !echo {local:.1f} é?\nf(2)",
        )
        self.assertEqual(
            printed, "1 a b $name set {unknown}\n2 a b $name set {unknown}\n(['x', 'y'], 'x y', 3)\n2.0 é?\n"
        )

    def test_json_and_awk_reach_the_shell_as_written(self):
        self.assertEqual(self.cells("""!echo '{"a":{"b":1}}' x | awk '{print $1}'"""), '{"a":{"b":1}}\n')

    def test_magics(self):
        printed = self.cells(
            "%mkdir 'in here'\n%cd in here\n%env WORD=hello",
            "%%writefile note.txt\nit's {kept}",
            "%%bash\ncat note.txt\necho $WORD",
            "%%sh\nexit 4",
            status=1,
        )
        self.assertIn(f"{self.folder}/in here\nenv: WORD=hello\nWriting note.txt\nit's {{kept}}\nhello\n", printed)
        self.assertIn("exit status 4", printed)

    def test_check_passes_over_commands(self):
        self.write_notebook("main.ipynb", "%%bash\nls -l /", "!echo \\\n  a b\nimport absent")
        self.assertEqual(self.gradbook("check", "main.ipynb", status=1).split(": ")[0], "main.ipynb:cell 2:3")

    def test_output_is_saved_with_the_notebook(self):
        self.write_notebook("main.ipynb", "!echo sa''ved")
        self.gradbook("run", "main.ipynb", "--output", "out.ipynb")
        self.assertIn("saved", (self.folder / "out.ipynb").read_text())

    def test_an_interrupt_ends_the_command(self):
        self.write_notebook("main.ipynb", "!trap '' INT; echo $$$$; exec sleep 999")
        with self.start("run", "main.ipynb") as process:
            command = int(process.stdout.readline())
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(PATIENCE), 130)
        self.assertRaises(ProcessLookupError, os.kill, command, 0)

    def test_subprocess_can_start_this_python(self):
        (self.folder / "child.py").write_text("import sys\nprint(input() * 2, sys.argv[1:])\nsys.exit('why')")
        run = "run([sys.executable, 'child.py', '--x'], input='ab', capture_output=True, text=True)"
        printed = self.python(
            f"import sys\nfrom subprocess import run\nr = {run}\nprint(r.returncode, r.stdout, r.stderr)"
        )
        self.assertEqual(printed, "1 abab ['--x']\n why")
