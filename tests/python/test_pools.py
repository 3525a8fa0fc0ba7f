"""Pools and executors, which run their work in this process."""

import concurrent.futures
import multiprocessing
import multiprocessing.dummy
import unittest
from multiprocessing.pool import ThreadPool


def inverse(number):
    return 1 / number


class Pools(unittest.TestCase):
    def test_every_way_to_hand_over_work(self):
        for make in (multiprocessing.Pool, multiprocessing.get_context().Pool, multiprocessing.dummy.Pool, ThreadPool):
            events = []
            with make(4, events.append, ["begun"]) as pool:
                self.assertEqual(pool.map(inverse, iter([1, 2, 4]), 2), [1, 0.5, 0.25])
                self.assertEqual(pool.starmap(pow, [(2, 3), (3, 2)]), [8, 9])
                self.assertEqual(list(pool.imap_unordered(inverse, [4, 2])), [0.25, 0.5])
                self.assertEqual(pool.apply(int, ["11"], {"base": 2}), 3)
                pool.map_async(inverse, [2], callback=events.append).wait()
                failed = pool.apply_async(inverse, [0], error_callback=lambda error, e=events: e.append(type(error)))
            self.assertEqual(events, ["begun", [0.5], ZeroDivisionError])
            self.assertRaises(ZeroDivisionError, failed.get)
            self.assertRaisesRegex(ValueError, "not running", pool.map, inverse, [1])

    def test_imap_works_as_it_is_read_or_else_at_the_join(self):
        seen = []
        pool = multiprocessing.Pool()
        results = pool.imap(lambda number: seen.append(number) or inverse(number), [1, 0, 2])
        self.assertEqual((next(results), seen), (1, [1]))
        pool.close()
        pool.join()
        self.assertEqual(seen, [1, 0, 2])
        self.assertRaises(ZeroDivisionError, next, results)
        self.assertEqual(list(results), [0.5])

    def test_executors(self):
        for make in (concurrent.futures.ThreadPoolExecutor, concurrent.futures.ProcessPoolExecutor):
            with make(max_workers=2) as executor:
                self.assertEqual(list(executor.map(pow, [2, 3], [3, 2], chunksize=5)), [8, 9])
                good, bad = executor.submit(inverse, number=2), executor.submit(inverse, 0)
                self.assertEqual(set(concurrent.futures.as_completed([good, bad])), {good, bad})
                self.assertEqual((good.result(), type(bad.exception())), (0.5, ZeroDivisionError))
            self.assertRaises(RuntimeError, executor.submit, inverse, 1)
            self.assertRaises(concurrent.futures.BrokenExecutor, make(initializer=inverse, initargs=[0]).submit, int)

    def test_queues_work_and_a_process_is_refused(self):
        queue = multiprocessing.Queue()
        with multiprocessing.Lock(), multiprocessing.Pool(multiprocessing.cpu_count()) as pool:
            pool.map(queue.put, "ab")
        self.assertEqual(queue.get() + queue.get(), "ab")
        self.assertRaisesRegex(RuntimeError, "use a Pool", multiprocessing.Process(target=print).start)


if __name__ == "__main__":
    unittest.main()
