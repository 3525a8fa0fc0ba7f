"""`gradbook pip` and `%pip`, against an index of our own."""

import hashlib
import os
import signal
import threading
import zipfile

from binary import PATIENCE
from mock_web import WebCase, wheel

COMPILED = "cp311-cp311-manylinux_2_17_x86_64"


class Pip(WebCase):
    def publish(self, *files):
        for file in files:
            self.server.publish(file)

    def install(self, *words, **options):
        return self.gradbook("pip", "install", *words, **options)

    def installed(self):
        return self.gradbook("pip", "freeze").split()

    def test_a_cell_installs_and_a_repeat_needs_no_network(self):
        needs = ["numpy (==0.1)", "mxnet-cu102", "Matplotlib_Inline==0.1.6", "fast (==1.0)", "small.Part>=1"]
        needs += ['old; python_version < "3.8"', 'docs; extra == "docs"']
        self.publish(wheel("course", "1.0", needs), wheel("fast", "1.0", tag=COMPILED), wheel("fast", "0.1"))
        self.server.publish(wheel("small_part", "1.2"), as_json=True)
        cells = "!pip install course==1.0\nimport course, small_part\nprint(course.VERSION, small_part.VERSION)"
        first = self.cells(cells)
        self.assertIn("Successfully installed course-1.0 small_part-1.2", first)
        self.assertEqual(len(self.server.asked), 5, "three listings and two wheels")
        self.server.asked.clear()
        for printed in (first, self.cells(cells.replace("!", "%"))):
            self.assertIn("asked for: numpy, mxnet-cu102, matplotlib-inline", printed)
            self.assertIn("Skipped fast: it needs compiled code", printed)
            self.assertTrue(printed.endswith("1.0 1.2\n"), printed)
        self.assertEqual(self.server.asked, [])
        self.assertEqual(self.python("from importlib.metadata import version; print(version('course'))"), "1.0")

    def test_pip_is_ours_in_a_longer_command_and_in_a_subprocess(self):
        self.publish(*(wheel(name, "1") for name in ("one", "two", "three", "four")), wheel("four", "2"))
        call = "import subprocess, sys\nsubprocess.check_call([sys.executable, '-m', 'pip', '-q', 'install', 'one'])"
        lines = "!pip install two > /dev/null && python -m pip install \\\n  -q three\n%pip install -q four<2"
        check = "import one, two, three, four\nfour.VERSION"
        self.assertEqual(self.cells(call, lines, check), "0\n'1'\n")

    def test_the_newest_release_that_runs_here_is_taken(self):
        self.publish(wheel("a", "1.9"), wheel("a", "1.10"), wheel("a", "2.0rc1"), ("a-1.11.tar.gz", b""))
        self.server.publish(wheel("a", "1.12"), "data-yanked")
        self.server.publish(wheel("a", "1.13"), 'data-requires-python="&lt;3.9"')
        self.publish(wheel("a", "1.14", tag="py2-none-any"))
        steps = [("a", "1.10"), ("a~=1.9.0", "1.9"), ("a", "1.9"), ("-U a", "1.10"), ("a==1.12", "1.12")]
        for words, version in [*steps, ("-U a", "1.12"), ("--pre -qU a", "2.0rc1")]:
            self.install(*words.split())
            self.assertEqual(self.installed(), [f"a=={version}"], words)

    def test_a_wheel_named_by_its_address_replaces_any_other_version_once(self):
        self.publish(wheel("a", "1"), wheel("a", "2"))
        self.install("a")
        address = f"{self.server.url}/files/a-1-py3-none-any.whl"
        self.assertIn("Successfully installed a-1", self.install(address))
        self.server.asked.clear()
        self.assertIn("already satisfied", self.install(f"a @ {address}"))
        self.assertEqual(self.server.asked, [])

    def test_a_skip_holds_only_for_what_is_installed(self):
        self.publish(wheel("part", "1"), wheel("part", "2", tag=COMPILED))
        self.publish(wheel("a", "1", ["part"]), wheel("b", "1", ["part<2"]))
        self.assertIn("Skipped part", self.install("a"))
        self.assertIn("Successfully installed b-1 part-1", self.install("b"))

    def test_conflicts_are_resolved_or_explained(self):
        self.publish(wheel("base", "1"), wheel("base", "2"), wheel("base", "3"), wheel("more", "1", ["top"]))
        self.publish(wheel("top", "1", ["base<3", "more; extra == 'all-of-it'"]), wheel("top", "2", ["base>3"]))
        self.assertIn("base==3 and base>3 (for top-2)", self.install("base==3", "top", status=1))
        self.assertEqual(self.installed(), [])
        self.install("base", "top[All_of_it]")
        self.assertEqual(self.installed(), ["base==2", "more==1", "top==1"])
        self.assertIn("top-1 needs base<3, and 3 is now installed", self.install("base==3"))
        self.gradbook("pip", "uninstall", "-y", "more", "Top")
        self.assertEqual(self.installed(), ["base==3"])

    def test_what_cannot_be_installed_says_why(self):
        self.publish(wheel("fast", "1", tag=COMPILED), ("plain-1.tar.gz", b""), ("torn-1-py3-none-any.whl", b"PK"))
        self.server.publish(wheel("altered", "1"), digest="0" * 64)
        self.publish(("other-1-py3-none-any.whl", wheel("impostor", "1")[1]), wheel("user", "1", ["altered"]))
        for word, reason in [
            ("fast", "needs compiled code"),
            ("plain", "has no wheel"),
            ("torn", "not a sound wheel"),
            ("user", "damaged or has been altered"),
            ("other", "another package"),
            ("absent", "no version that runs here satisfies absent"),
            ("a=1", "not a comparison"),
            ("./folder", "builds nothing from source"),
            (f"git+{self.server.url}/a.git", "builds nothing from source"),
            ("--editable", "not supported"),
        ]:
            self.assertIn(reason, self.install(word, status=1))
        self.assertEqual(self.installed(), [])

    def test_a_wheel_stays_in_its_folder(self):
        for path in ("../escaped", "a/../../escaped", f"{self.folder}/escaped", "a-1.data/purelib/../../escaped"):
            name, data = wheel("a", "1", files={path: ""})
            (self.folder / name).write_bytes(data)
            self.assertIn("outside the package's folder", self.install(name, status=1))
        self.assertEqual(list(self.folder.rglob("escaped")), [])
        link = zipfile.ZipInfo("a/link")
        link.external_attr = 0o120777 << 16
        (self.folder / name).write_bytes(wheel("a", "1", files={link: "..", "a-1.data/purelib/b.py": "X = 7"})[1])
        self.install(f"./{name}")
        self.assertFalse(next(self.folder.rglob("link")).is_symlink())
        self.assertEqual(self.python("import b; print(b.X)"), "7")

    def test_a_broken_download_or_install_is_never_taken_for_whole(self):
        name, data = wheel("a", "2")
        self.publish(wheel("a", "1"))
        self.install("a")
        self.publish((name, data))
        arrived, released = threading.Event(), threading.Event()
        self.addCleanup(released.set)
        self.server.routes[f"/files/{name}"] = lambda request: (arrived.set(), released.wait(PATIENCE), data)[2]
        with self.start("pip", "install", "a==2") as process:
            self.assertTrue(arrived.wait(PATIENCE))
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(PATIENCE), 130)
        self.server.routes[f"/files/{name}"] = (200, {"Content-Length": len(data)}, data[:-9])
        self.install("a==2", status=1)
        # The first file's checksum fails only as it is unpacked.
        crc = data.index(b"PK\x01\x02") + 16
        (self.folder / name).write_bytes(data[:crc] + b"\0\0\0\0" + data[crc + 4 :])
        self.assertIn("CRC", self.install(name, status=1))
        self.assertEqual(self.installed(), ["a==1"])
        next(self.folder.rglob("__init__.py")).unlink()
        self.assertIn("Successfully installed a-1", self.install("a==1"))

    def test_the_first_stored_format_opens(self):
        folder = self.folder / ".local/share/gradbook/packages/v1/kept"
        files = {"kept.py": "X = 1", "kept-1.dist-info/METADATA": "Name: kept\nVersion: 1\n"}
        for path, text in (files | {".gradbook-files": "\n".join(files)}).items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
        self.assertIn("already satisfied: kept 1", self.install("kept", "--no-index"))
        self.assertEqual(self.python("import kept; print(kept.X)"), "1")

    def test_settings_come_from_pip_conf_the_environment_and_the_command_line(self):
        servers = [self.start_server() for _ in range(3)]
        for number, server in enumerate(servers):
            server.publish(wheel("a", str(number)))
        urls = [f"{server.url}/simple/" for server in servers]
        (self.folder / "pip.conf").write_text(f"\ufeff[global]\r\nindex_url = {urls[0]}\r\n", "utf-8")
        (self.folder / "wheels").mkdir()
        (self.folder / "wheels/a-0.5-py3-none-any.whl").write_bytes(wheel("a", "0.5")[1])
        self.environment |= {"PIP_CONFIG_FILE": str(self.folder / "pip.conf")}
        for words, index, version in [
            ([], "", "0"),
            ([], urls[1], "1"),
            (["-i", urls[2]], urls[1], "2"),
            ([f"--extra-index-url={urls[2]}"], urls[1], "2"),
            (["--no-index", "-f", "wheels"], urls[1], "0.5"),
        ]:
            self.assertIn(f"Would install a-{version}\n", self.install("--dry-run", "a", *words, PIP_INDEX_URL=index))

    def test_an_index_gets_its_credentials_and_no_message_shows_them(self):
        self.publish(wheel("a", "1"))
        index = self.server.url.replace("://", "://me:s%40cret@") + "/simple"
        self.install("a", "-i", index)
        self.assertEqual(
            [request.headers["Authorization"] for request in self.server.asked], ["Basic bWU6c0BjcmV0"] * 2
        )
        self.server.routes["/simple/b/"] = (401, {}, b"")
        printed = self.install("b", "-i", index, status=1)
        self.assertIn("401", printed)
        self.assertNotIn("cret", printed)

    def test_requirement_files_as_people_save_them(self):
        a, b = wheel("a", "1"), wheel("b", "1")
        self.publish(a, b, wheel("b", "2"))
        (self.folder / "limits.txt").write_text("b<2 # for now\n")
        hashed = [
            f"{name} \\\r\n  --hash=sha256:{hashlib.sha256(file[1]).hexdigest()}\r\n"
            for name, file in [("a==1", a), ("b", b)]
        ]
        for encoding in ("utf-8-sig", "utf-16"):
            (self.folder / "all.txt").write_bytes(f"# Ours\r\n-c limits.txt\r\n\r\n{''.join(hashed)}".encode(encoding))
            self.assertIn("Would install a-1 b-1", self.install("-r", "all.txt", "--dry-run"))
        (self.folder / "all.txt").write_text(hashed[1])
        self.assertIn("damaged or has been altered", self.install("-r", "all.txt", status=1))

    def test_a_build_with_no_default_index_says_how_to_name_one(self):
        code = "import _gradbook_build, pip\n_gradbook_build.DEFAULT_INDEX = ''\nprint(pip.main(['install', 'a']))"
        self.assertRegex(
            self.python(code, PIP_INDEX_URL="", PIP_CONFIG_FILE=os.devnull), "no default.*--index-url.*\n1"
        )
