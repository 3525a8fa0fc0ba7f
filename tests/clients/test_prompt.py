"""The prompt, through a pseudo-terminal whose other end is a terminal emulator."""

import base64
import fcntl
import os
import re
import select
import struct
import subprocess
import tempfile
import termios
import time
import unittest
from collections.abc import Callable
from pathlib import Path

import pyte
from binary import GRADBOOK, PATIENCE

ROWS, COLUMNS = 50, 160
UP, DOWN, END, CTRL_C, CTRL_D = "\x1b[A", "\x1b[B", "\x1b[F", "\x03", "\x04"
PLOT = "import matplotlib.pyplot as plt; plt.plot([1, 2]); plt.title('rising');"


class Terminal:
    def __init__(self, home: str, **variables: str) -> None:
        self.master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        self.process = subprocess.Popen(
            [GRADBOOK],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            cwd=home,
            env={"HOME": home, "TMPDIR": home, "TERM": "xterm-256color", **variables},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        self.slave = slave
        self.received = b""
        self.screen = pyte.Screen(COLUMNS, ROWS)
        self.screen.write_process_input = self.type
        self.stream = pyte.ByteStream(self.screen)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)

    def type(self, keys: str) -> None:
        os.write(self.master, keys.encode())

    def lines(self) -> list[str]:
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip().split("\n")

    def last_row(self) -> dict[int, pyte.screens.Char]:
        return self.screen.buffer[len(self.lines()) - 1]

    def wait(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, "\n".join(["The screen stayed at:", *self.lines()])
            if select.select([self.master], [], [], 0.05)[0]:
                chunk = os.read(self.master, 1 << 16)
                self.received += chunk
                self.stream.feed(chunk)

    def expect(self, *last_lines: str) -> None:
        self.wait(lambda: self.lines()[-len(last_lines) :] == list(last_lines))

    def enter(self, keys: str, *last_lines: str) -> None:
        """Type, press Enter, and wait for these lines and a new prompt."""
        self.type(keys + "\r")
        self.expect(*last_lines, ">>>")

    def status(self) -> int:
        self.wait(lambda: self.process.poll() is not None)
        return self.process.returncode


class Prompt(unittest.TestCase):
    def setUp(self) -> None:
        self.home = self.enterContext(tempfile.TemporaryDirectory())

    def start(self, **variables: str) -> Terminal:
        terminal = Terminal(self.home, **variables)
        self.addCleanup(terminal.close)
        terminal.expect(">>>")
        return terminal

    def test_values_errors_and_leaving(self) -> None:
        terminal = self.start()
        terminal.enter("6 * 7", "42")
        terminal.enter("1 / 0", "ZeroDivisionError: division by zero")
        terminal.enter("print(_, end='')", "42")
        terminal.type(CTRL_D)
        self.assertEqual(terminal.status(), 0)
        self.assertTrue(termios.tcgetattr(terminal.slave)[3] & termios.ECHO)
        terminal = self.start()
        terminal.type("exit(3)\r")
        self.assertEqual(terminal.status(), 3)

    def test_a_block_is_edited_and_recalled_whole(self) -> None:
        terminal = self.start()
        terminal.type("def f(x):\r\treturn x + 1\r")
        terminal.expect(">>> def f(x):", "...     return x + 1", "...")
        terminal.enter("", "...")
        terminal.type(UP)
        terminal.expect(">>> def f(x):", "...     return x + 1", "...")
        terminal.enter(DOWN + END + "0", "...     return x + 10", "...")
        terminal.enter("f(\r1)", "11")

    def test_pasted_code_runs_as_one_cell(self) -> None:
        self.start().enter("\x1b[200~def f():\r    x = 2\r\r    return x\rf()\x1b[201~", "2")

    def test_history_outlives_the_process(self) -> None:
        terminal = self.start()
        terminal.enter("'remember' + 'ed'", "'remembered'")
        terminal.process.kill()
        self.start().enter(UP, "'remembered'")

    def test_completion(self) -> None:
        terminal = self.start()
        terminal.enter("vélo_one = 1; vélo_two = 2; vélo_one", "1")
        terminal.type("'é' * vé\t")
        terminal.wait(lambda: terminal.lines()[-1].split() == ["vélo_one", "vélo_two"])
        terminal.type("\t")
        terminal.wait(lambda: terminal.last_row()[terminal.lines()[-1].rindex("o")].reverse)
        terminal.type("\r")
        terminal.expect(">>> 'é' * vélo_two")
        terminal.enter("", "'éé'")
        terminal.type("str.upp\t")
        terminal.expect(">>> str.upper")

    def test_highlighting(self) -> None:
        for variables, expected in [
            ({}, ["magenta", "default", "green", "cyan"]),
            ({"NO_COLOR": "1"}, ["default"] * 4),
        ]:
            terminal = self.start(**variables)
            terminal.type("if é == 'a' * 2: f'{")
            terminal.expect(">>> if é == 'a' * 2: f'{")
            self.assertEqual([terminal.last_row()[column].fg for column in (4, 7, 13, 18)], expected)

    def test_ctrl_c_keeps_the_variables(self) -> None:
        terminal = self.start()
        terminal.type("x = 5; print('go' * 2); any(False for _ in iter(int, 1))\r")
        terminal.expect("gogo")
        terminal.type(CTRL_C)
        terminal.expect("KeyboardInterrupt", ">>>")
        terminal.type("x = 6")
        terminal.expect(">>> x = 6")
        terminal.type(CTRL_C)
        terminal.expect(">>>")
        terminal.enter("x", "5")

    def test_input_and_getpass(self) -> None:
        terminal = self.start()
        terminal.type("import getpass; input('name? '), getpass.getpass()\r")
        terminal.expect("name?")
        terminal.type("Ada\r")
        terminal.expect("Password:")
        terminal.enter("hidden", "Password:", "('Ada', 'hidden')")

    def test_a_figure_goes_to_a_file(self) -> None:
        terminal = self.start()
        terminal.type(PLOT + "\r")
        terminal.wait(lambda: terminal.lines()[-1] == ">>>" and "saved" in terminal.lines()[-2])
        self.assertIn("rising", Path(re.fullmatch(r"\[figure saved as (.*)\]", terminal.lines()[-2])[1]).read_text())

    def test_a_figure_is_drawn_where_the_terminal_can(self) -> None:
        for variables, piece, end in [
            ({"TERM": "xterm-kitty"}, rb"\x1b_G[^;]*;([^\x1b]{1,4096})\x1b\\", rb"m=0;[^\x1b]*\x1b\\"),
            ({"TERM_PROGRAM": "iTerm.app"}, rb"\x1b\]1337;File=inline=1[^:]*:([^\a]*)\a", rb"1337[^\a]*\a"),
        ]:
            terminal = self.start(**variables)
            terminal.type(PLOT + "\r")
            terminal.wait(lambda terminal=terminal, end=end: re.search(end, terminal.received))
            png = base64.b64decode(b"".join(re.findall(piece, terminal.received)))
            self.assertEqual((png[:4], png[-8:-4]), (b"\x89PNG", b"IEND"))
            self.assertGreater(min(struct.unpack(">II", png[16:24])), 200)
        self.assertEqual(list(Path(self.home).glob("gradbook-figures*")), [])
