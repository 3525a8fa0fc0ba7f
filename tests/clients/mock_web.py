"""A web server and a package index on loopback, and a gradbook that knows of no other."""

import hashlib
import html
import io
import json
import os
import shutil
import subprocess
import tempfile
import threading
import unittest
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from binary import GRADBOOK, PATIENCE


def wheel(name, version, requires=(), files=None, tag="py3-none-any"):
    """A wheel's file name and bytes. Its module has a VERSION."""
    metadata = f"Metadata-Version: 2.1\r\nName: {name}\r\nVersion: {version}\r\n"
    metadata += "".join(f"Requires-Dist: {requirement}\r\n" for requirement in requires)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{name}/__init__.py", f"VERSION = {version!r}\n")
        archive.writestr(f"{name}-{version}.dist-info/METADATA", metadata + "\r\nRequires-Dist: prose\r\n")
        for path, content in (files or {}).items():
            archive.writestr(path, content)
    return f"{name}-{version}-{tag}.whl", data.getvalue()


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.asked.append(self)
        route = self.server.routes.get(self.path.partition("?")[0], (404, {}, b"absent"))
        route = route(self) if callable(route) else route
        status, headers, body = (200, {}, route) if isinstance(route, bytes) else route
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    do_GET = do_HEAD = do_POST = do_PUT = answer

    def log_message(self, *arguments):
        """`asked` is the log."""


class Server(ThreadingHTTPServer):
    """A route is bytes, a status with headers and bytes, or a function of the request that gives either."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.routes, self.asked, self.files = {}, [], {}
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def handle_error(self, request, address):
        """Some tests hang up early."""

    def publish(self, file, attributes="", digest=None, as_json=False):
        filename, data = file
        name = filename.partition("-")[0].replace("_", "-").lower()
        self.routes[f"/files/{filename}"] = data
        listed = self.files.setdefault(name, [])
        listed.append((filename, f"../../files/{filename}", digest or hashlib.sha256(data).hexdigest(), attributes))
        if as_json:
            files = [{"filename": file, "url": url, "hashes": {"sha256": digest}} for file, url, digest, _ in listed]
            page = 200, {"Content-Type": "application/json"}, json.dumps({"files": files}).encode()
        else:
            links = [
                f'<a href="{url}#sha256={digest}" {more}>{html.escape(file)}</a>' for file, url, digest, more in listed
            ]
            page = "\n".join(links).encode()
        self.routes[f"/simple/{name}/"] = page


class WebCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.folder)
        self.server = self.start_server()
        self.environment = {name: os.environ[name] for name in ("PATH", "GRADBOOK_PATH") if name in os.environ}
        self.environment |= {"HOME": str(self.folder), "PIP_CONFIG_FILE": os.devnull, "PIP_RETRIES": "0"}
        self.environment |= {"PIP_INDEX_URL": f"{self.server.url}/simple"}

    def start_server(self, tls=None):
        server = Server(tls)
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return server

    def start(self, *words, **variables):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen([GRADBOOK, *words], cwd=self.folder, env=self.environment | variables, **options)

    def gradbook(self, *words, status=0, **variables):
        """What it printed, on either stream."""
        with self.start(*words, **variables) as process:
            printed = process.communicate(timeout=PATIENCE)[0]
        self.assertEqual(process.returncode, status, printed)
        return printed

    def python(self, code, **options):
        return self.gradbook("-c", f"URL = {self.server.url!r}\n{code}", **options).strip()

    def write_notebook(self, path, *sources):
        cells = [{"cell_type": "code", "metadata": {}, "outputs": [], "source": source} for source in sources]
        (self.folder / path).parent.mkdir(exist_ok=True)
        (self.folder / path).write_text(
            json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
        )

    def cells(self, *sources, **options):
        self.write_notebook("main.ipynb", *sources)
        return self.gradbook("run", "main.ipynb", **options)
