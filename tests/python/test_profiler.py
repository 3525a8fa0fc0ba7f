"""Which kernels the profilers count, and the form of their reports."""

import contextlib
import io
import json
import os
import tempfile
import unittest

import gradbook
from mxnet import nd, profiler


def work():
    x = nd.random.uniform(shape=(8, 8))
    return nd.dot(x, x).relu()


class Profilers(unittest.TestCase):
    def test_profile_counts_its_own_block_only(self):
        earlier = work()
        with gradbook.profile(show=False) as idle:
            earlier.wait_to_read()
        with contextlib.redirect_stdout(io.StringIO()) as printed, gradbook.profile() as busy:
            kept = work()
        count = len(busy.events)
        (kept + 1).wait_to_read()
        self.assertEqual((idle.events, len(busy.events)), ([], count))
        self.assertIn(busy.events[0][1], printed.getvalue())

    def test_the_trace_and_the_totals_agree(self):
        with tempfile.TemporaryDirectory() as folder:
            profiler.set_config(filename=os.path.join(folder, "trace.json"), profile_all=True)
            profiler.set_state("run")
            task = profiler.Domain("mine").new_task("step")
            for is_paused in (False, True, False):
                (profiler.pause if is_paused else profiler.resume)()
                task.start()
                work().wait_to_read()
                task.stop()
            profiler.dump()
            with open(os.path.join(folder, "trace.json")) as file:
                events = json.load(file)["traceEvents"]
        totals = json.loads(profiler.dumps(reset=True, format="json"))["Time"]
        self.assertEqual(totals["mine"]["step"]["Count"], 2)
        self.assertEqual(sum(row["Count"] for row in totals["kernel"].values()), len(events) - 2)
        self.assertEqual(profiler.dumps(), "no kernels ran")


if __name__ == "__main__":
    unittest.main()
