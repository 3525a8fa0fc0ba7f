"""Checkpoints between processes. They also cross to MXNet 1.9.1 and back, if `$MXNET_PYTHON` has it."""

import os
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from binary import GRADBOOK, PATIENCE, REPOSITORY

OURS, THEIRS = [GRADBOOK, "run"], [os.environ.get("MXNET_PYTHON", "")]

SAVING = """
import itertools, mxnet as mx
for number in itertools.count():
    mx.nd.save("weights", [mx.nd.full(1 << 20, number % 100)])
    print(flush=True)
"""
READING = "import mxnet as mx\n(a,) = mx.nd.load('weights')\nprint(a.size, (a.max() - a.min()).asscalar())"


class Checkpoints(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def output(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=PATIENCE, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.splitlines()[-1:]

    def largest_gap(self, writer, reader):
        program = REPOSITORY / "tests/programs/exchange_checkpoints.py"
        self.output(*writer, program, "write", self.folder)
        count, gap = self.output(*reader, program, "check", self.folder)[0].split()
        self.assertEqual(count, "21")
        return float(gap)

    def test_resumed_training_equals_training_that_never_stopped(self):
        self.assertLess(self.largest_gap(OURS, OURS), 1e-6)

    @unittest.skipUnless(THEIRS[0], "MXNET_PYTHON is not set")
    def test_mxnet_and_gradbook_resume_each_other(self):
        self.assertLess(self.largest_gap(OURS, THEIRS), 1e-4)
        self.assertLess(self.largest_gap(THEIRS, OURS), 1e-4)

    def test_a_kill_during_a_save_leaves_a_whole_file(self):
        (self.folder / "saving.py").write_text(SAVING)
        (self.folder / "reading.py").write_text(READING)
        for _ in range(3):
            before = set(self.folder.glob("*.part"))
            with subprocess.Popen([*OURS, "saving.py"], cwd=self.folder, stdout=subprocess.PIPE) as saver:
                saver.stdout.readline()
                # Frozen, and let go again, until it is caught with a file half written.
                for _ in range(1000 * PATIENCE):
                    saver.send_signal(signal.SIGSTOP)
                    os.waitpid(saver.pid, os.WUNTRACED)
                    if set(self.folder.glob("*.part")) - before:
                        break
                    saver.send_signal(signal.SIGCONT)
                    time.sleep(0.001)
                saver.kill()
            self.assertTrue(set(self.folder.glob("*.part")) - before)
            self.assertEqual(self.output(*OURS, "reading.py"), [f"{1 << 20} 0.0"])
