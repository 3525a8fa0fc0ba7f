"""`requests` and `urllib.request`, against servers of our own."""

import email
import gzip
import signal
import ssl
import subprocess
import threading

from binary import PATIENCE
from mock_web import WebCase

# Each line of output names what one attempt gave or raised.
TRYING = """
import requests, urllib.request
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__)
"""


class Downloads(WebCase):
    def attempts(self, *expressions, **variables):
        code = TRYING + "".join(f"attempt(lambda: {expression})\n" for expression in expressions)
        return self.python(code, **variables).splitlines()

    def test_bodies_and_statuses(self):
        packed = gzip.compress('{"é": 1}'.encode())
        self.server.routes |= {
            "/json": (200, {"Content-Encoding": "gzip", "Content-Type": "application/json"}, packed),
            "/lines": (200, {"Content-Type": "text/plain; charset=utf-8"}, "é\r\nb\n\nc".encode()),
            "/large": bytes(range(256)) * 9000,
        }
        expected = {
            "requests.get(URL + '/json').json()": "{'é': 1}",
            "len(requests.get(URL + '/json', stream=True).raw.read())": str(len(packed)),
            "list(requests.get(URL + '/lines', stream=True).iter_lines(1, True))": "['é', 'b', '', 'c']",
            "requests.get(URL + '/lines').json()": "JSONDecodeError",
            "requests.get(URL + '/large').content == bytes(range(256)) * 9000": "True",
            "[*map(len, requests.get(URL + '/large', stream=True).iter_content(10**6))]": "[1000000, 1000000, 304000]",
            "requests.head(URL + '/large').headers['content-LENGTH']": "2304000",
            "(r := requests.get(URL + '/none')).ok, r.text, r.status_code == requests.codes.not_found": None,
            "requests.get(URL + '/none').raise_for_status()": "HTTPError",
            "requests.get('no-scheme')": "MissingSchema",
            "requests.get(URL, headers={'A': 'b\\r\\nC: d'})": "InvalidHeader",
            "urllib.request.urlopen(URL + '/lines', timeout=99).headers.get_content_charset()": "utf-8",
            "len(open(urllib.request.urlretrieve(URL + '/large')[0], 'rb').read())": "2304000",
            "urllib.request.urlopen(URL + '/none')": "HTTPError",
        }
        found = dict(zip(expected, self.attempts(*(f"({code})" for code in expected)), strict=True))
        self.assertEqual(found, {code: value or "(False, 'absent', True)" for code, value in expected.items()})

    def test_what_is_sent(self):
        self.server.routes["/"] = b""
        self.python(
            "import requests, urllib.request\n"
            "requests.get(URL + '/é x?a=1', {'b': [2, 'x y'], 'c': None}, auth=('me', 'pw'))\n"
            "requests.post(URL, json={'a': 1})\n"
            "requests.put(URL, {'a': 'é&'})\n"
            "requests.post(URL, {'a': 1}, files={'f': ('n.txt', b'\\0', 'text/plain')})\n"
            "urllib.request.urlopen(urllib.request.Request(URL, b'raw', {'X-Own': 'yes'}))"
        )
        query, as_json, form, parts, raw = self.server.asked
        self.assertEqual((query.path, query.headers["Authorization"]), ("/%C3%A9%20x?a=1&b=2&b=x+y", "Basic bWU6cHc="))
        self.assertEqual((as_json.body, as_json.headers["Content-Type"]), (b'{"a": 1}', "application/json"))
        self.assertEqual((form.command, form.body), ("PUT", b"a=%C3%A9%26"))
        message = email.message_from_bytes(f"Content-Type: {parts.headers['Content-Type']}\n\n".encode() + parts.body)
        fields = [(part.get_filename(), part.get_payload()) for part in message.get_payload()]
        self.assertEqual(fields, [(None, "1"), ("n.txt", "\0")])
        self.assertEqual((raw.command, raw.body, raw.headers["X-Own"]), ("POST", b"raw", "yes"))

    def test_redirects_keep_cookies_and_keep_credentials_at_home(self):
        other = self.start_server()
        other.routes["/end"] = b"there"
        self.server.routes |= {
            "/a": (302, {"Location": "b", "Set-Cookie": "visit=1; Path=/b"}, b""),
            "/b": (307, {"Location": f"{other.url}/end"}, b""),
            "/loop": (302, {"Location": "/loop"}, b""),
        }
        found = self.attempts(
            "((r := requests.post(URL + '/a', 'x', auth=('me', 'pw'))).text, r.history, r.url[-4:])",
            "requests.get(URL + '/a', allow_redirects=False).cookies.get_dict()",
            "requests.get(URL + '/loop')",
            "urllib.request.urlopen(URL + '/a').read()",
        )
        followed = "('there', [<Response [302]>, <Response [307]>], '/end')"
        self.assertEqual(found, [followed, "{'visit': '1'}", "TooManyRedirects", "b'there'"])
        home, away = self.server.asked[1], other.asked[0]
        self.assertEqual(
            (home.command, home.headers["Cookie"], "Authorization" in home.headers), ("GET", "visit=1", True)
        )
        self.assertEqual((away.headers["Cookie"], away.headers["Authorization"]), (None, None))

    def test_a_body_that_is_cut_short_is_an_error(self):
        self.server.routes["/cut"] = (200, {"Content-Length": 99}, b"part")
        self.server.routes["/packed"] = (200, {"Content-Encoding": "gzip"}, gzip.compress(b"whole")[:-3])
        (self.folder / "kept").write_text("earlier")
        found = self.attempts(
            "requests.get(URL + '/cut')",
            "requests.get(URL + '/packed')",
            "urllib.request.urlopen(URL + '/cut').read()",
            "__import__('_gradbook_host').download(URL + '/cut', 'kept', slice)",
        )
        self.assertEqual(found, ["ChunkedEncodingError", "ContentDecodingError", "Failure", "Failure"])
        self.assertEqual([file.read_text() for file in self.folder.iterdir()], ["earlier"])

    def test_a_silent_server_meets_a_timeout_or_ctrl_c(self):
        arrived, released = threading.Event(), threading.Event()
        self.addCleanup(released.set)
        self.server.routes["/"] = lambda request: (arrived.set(), released.wait(PATIENCE), b"")[2]
        with self.start("-c", f"import requests; requests.get({self.server.url!r})") as process:
            self.assertTrue(arrived.wait(PATIENCE))
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(PATIENCE), 130)
        self.assertEqual(self.attempts("requests.get(URL, timeout=(99, 0.1))"), ["ReadTimeout"])

    def test_proxies(self):
        proxy = self.start_server()
        proxy.routes[f"{self.server.url}/"], self.server.routes["/"] = b"proxied", b"direct"
        both = "requests.get(URL).text", "urllib.request.urlopen(URL + '/').read().decode()"
        self.assertEqual(self.attempts(*both, http_proxy=proxy.url.replace("://", "://me:pw@")), ["proxied"] * 2)
        self.assertEqual([request.headers["Proxy-Authorization"] for request in proxy.asked], ["Basic bWU6cHc="] * 2)
        self.assertEqual(self.attempts(*both, HTTP_PROXY=proxy.url, NO_PROXY="127.0.0.1"), ["direct"] * 2)
        given = f"requests.get(URL, proxies={{'http': '{proxy.url}'}}).text"
        self.assertEqual(self.attempts(*both, given, https_proxy=proxy.url), ["direct", "direct", "proxied"])

    def test_https_trusts_what_it_is_told_to(self):
        names = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
        command = f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert {names}"
        subprocess.run(command.split(), cwd=self.folder, check=True, capture_output=True)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self.folder / "cert", self.folder / "key")
        self.server = self.start_server(tls)
        self.server.routes["/"] = b"safe"
        both = "requests.get(URL).text", "urllib.request.urlopen(URL).read().decode()"
        given = [f"requests.get(URL, verify={value}).text" for value in ("'cert'", False, "'absent'")]
        self.assertEqual(self.attempts(*both, *given), ["SSLError", "URLError", "safe", "safe", "SSLError"])
        self.assertEqual(self.attempts(*both, SSL_CERT_FILE="cert"), ["safe", "safe"])
        self.assertEqual(self.attempts(*both, REQUESTS_CA_BUNDLE="cert"), ["safe", "URLError"])
        index = ["pip", "install", "a", "-i", self.server.url]
        self.assertIn("certificate", self.gradbook(*index, status=1))
        self.assertIn("no version", self.gradbook(*index, status=1, PIP_CERT="cert"))
