"""What `gradbook export` records in a site's mirror. tests/browser/export.test.mjs reads one."""

import json

from mock_web import WebCase, wheel


class Mirror(WebCase):
    def setUp(self):
        super().setUp()
        (self.folder / "page").mkdir()
        (self.folder / "page/index.html").touch()
        self.environment["GRADBOOK_PAGE"] = str(self.folder / "page")
        self.server.routes |= {"/a": b"first", "/b": b"second", "/moved": (302, {"Location": "/b"}, b"")}

    def export(self, *words, **options):
        return self.gradbook("export", "course", "--site", "site", *words, **options)

    def recorded(self):
        """The downloads' contents by path, and the index."""
        mirror = self.folder / "site" / json.loads((self.folder / "site/site.json").read_text())["mirror"]
        index = json.loads(mirror.read_text())
        files = {url: mirror.with_name(f"{entry['sha256']}.bin") for url, entry in index["downloads"].items()}
        self.assertEqual(len(list(mirror.parent.iterdir())), 1 + len({*files.values()}) + len(index["wheels"]))
        return {url.removeprefix(self.server.url): file.read_bytes() for url, file in files.items()}, index

    def test_a_run_is_recorded_without_secrets_or_side_effects(self):
        self.server.publish(wheel("course", "1", ["fast"]))
        self.server.publish(wheel("fast", "1", tag="cp311-cp311-win_amd64"))
        self.server.routes["/cut"] = (200, {"Content-Length": 99}, b"part")
        self.gradbook("pip", "install", "course")
        self.write_notebook(
            "course/one.ipynb",
            f"%pip install course\nimport requests, urllib.request\nURL = {self.server.url!r}",
            "urllib.request.urlretrieve(URL + '/a', 'saved')\nassert requests.get(URL + '/moved').text == 'second'",
            "requests.get(URL + '/moved?private', auth=('me', 'pw')), requests.post(URL + '/a?posted')",
            "requests.get(URL + '/absent'), requests.get(URL + '/cut')",
        )
        printed = self.export("--record", PIP_INDEX_URL=self.server.url.replace("://", "://me:pw@") + "/simple")
        self.assertIn("needs credentials", printed)
        self.assertIn("one.ipynb failed", printed)
        downloads, index = self.recorded()
        self.assertEqual(downloads, {"/a": b"first", "/moved": b"second"})
        self.assertEqual((list(index["wheels"]), list(index["skipped"])), (["course-1-py3-none-any.whl"], ["fast"]))
        self.assertEqual([file.name for file in (self.folder / "course").iterdir()], ["one.ipynb"])

    def test_later_exports_keep_the_mirror_and_add_to_it(self):
        self.server.publish(wheel("extra", "1"))
        for name in "ab":
            self.write_notebook(f"course/{name}.ipynb", f"import requests\nrequests.get('{self.server.url}/{name}')")
        self.export()
        self.assertEqual((self.server.asked, (self.folder / "site/mirror").exists()), ([], False))
        self.export("--record=course/a.ipynb", "--install", "extra")
        self.export()
        self.assertEqual(self.recorded()[0], {"/a": b"first"})
        self.server.routes["/a"] = b"newer"
        self.export("--download", f"{self.server.url}/a", "--download", f"{self.server.url}/b")
        downloads, index = self.recorded()
        self.assertEqual((downloads, len(index["wheels"])), ({"/a": b"newer", "/b": b"second"}, 1))

    def test_mistakes_are_refused(self):
        self.write_notebook("course/a.ipynb", "1")
        self.assertIn("no exported notebook", self.export("--record=page", status=1))
        self.assertIn("credentials", self.export("--index-url", self.server.url.replace("://", "://a:b@"), status=2))
        self.assertFalse((self.folder / "site").exists())
        self.assertIn("404", self.export("--download", f"{self.server.url}/absent", status=1))
