"""The Jupyter kernel, and the files that gradbook saves, as Jupyter's own libraries see them."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import jupyter_kernel_test
import nbclient
import nbformat
from binary import GRADBOOK, PATIENCE, REPOSITORY
from jupyter_client.manager import KernelManager, start_new_kernel
from jupyter_client.session import Session
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"


def setUpModule() -> None:
    folder = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(folder.cleanup)
    os.environ["JUPYTER_DATA_DIR"] = folder.name
    subprocess.run([GRADBOOK, "kernel", "install", "--gpus", "2"], check=True, stdout=subprocess.DEVNULL)


class Protocol(jupyter_kernel_test.KernelTests):
    kernel_name = "gradbook"
    language_name = "python"
    file_extension = ".py"
    code_hello_world = "print('hello, world')"
    code_stderr = "import sys; print('oh', file=sys.stderr)"
    completion_samples = [{"text": "zi", "matches": {"zip"}}, {"text": "str.upp", "matches": {"upper"}}]
    complete_code_samples = ["1", "print('hello')", "def f(x):\n    return x\n\n"]
    incomplete_code_samples = ["print('''hello", "def f(x):\n    x"]
    invalid_code_samples = ["import = 7q"]
    code_generate_error = "raise ValueError('no')"
    code_execute_result = [{"code": "1 + 2", "result": "3"}]
    code_display_data = [
        {"code": "from IPython.display import HTML, display; display(HTML('<b>a</b>'))", "mime": "text/html"},
        {"code": PLOT, "mime": "image/svg+xml"},
    ]
    code_inspect_sample = "zip"
    code_clear_output = "from IPython.display import clear_output; clear_output()"

    def execute_helper(self, code: str, **options: Any) -> Any:
        """The suite allows a tenth of a second for each output, which a busy machine may not keep to."""
        channel = self.kc.iopub_channel
        impatient = channel.get_msg
        channel.get_msg = lambda timeout: impatient(timeout=PATIENCE)
        try:
            return super().execute_helper(code, **(options | {"timeout": PATIENCE}))
        finally:
            del channel.get_msg

    def flush_channels(self) -> None:
        """Likewise: wait until all that is on its way has come."""
        request = self.kc.comm_info()
        while self.kc.get_shell_msg(timeout=PATIENCE)["parent_header"]["msg_id"] != request:
            pass
        while True:
            message = self.kc.get_iopub_msg(timeout=PATIENCE)
            if message["parent_header"]["msg_id"] == request and message["content"]["execution_state"] == "idle":
                return super().flush_channels()


class Behaviour(unittest.TestCase):
    def setUp(self) -> None:
        self.manager, self.client = start_new_kernel(kernel_name="gradbook", startup_timeout=PATIENCE)
        self.addCleanup(self.manager.shutdown_kernel, now=True)
        self.addCleanup(self.client.stop_channels)

    def execute(self, code: str, **options: Any) -> tuple[dict, str]:
        """The reply's content, and the text of the outputs."""
        texts = []

        def keep(message: dict) -> None:
            content = message["content"]
            texts.append(content.get("text", "") + content.get("data", {}).get("text/plain", ""))

        reply = self.client.execute_interactive(code, timeout=PATIENCE, output_hook=keep, **options)
        return reply["content"], "".join(texts)

    def reply(self) -> dict:
        while (message := self.client.get_shell_msg(timeout=PATIENCE))["msg_type"] != "execute_reply":
            pass
        return message["content"]

    def test_the_options_of_install_reach_the_kernel(self) -> None:
        self.assertEqual(self.execute("import _gradbook; _gradbook.gpu_count()")[1], "2")

    def test_an_interrupt_keeps_the_variables_and_drops_the_queue(self) -> None:
        self.client.execute("x = 1\ninput()\nprint('go')\nwhile True: pass")
        self.client.execute("x = 2")
        self.client.get_stdin_msg(timeout=PATIENCE)
        self.client.input("")
        while self.client.get_iopub_msg(timeout=PATIENCE)["msg_type"] != "stream":
            pass
        self.assertTrue(self.client.hb_channel.is_beating())
        self.manager.interrupt_kernel()
        self.assertEqual(self.reply()["ename"], "KeyboardInterrupt")
        self.assertEqual(self.reply()["status"], "aborted")
        self.assertEqual(self.execute("x")[1], "1")

    def test_input(self) -> None:
        def type_back(request: dict) -> None:
            self.client.input("{prompt}{password}".format(**request["content"]))

        code = "import getpass\ninput('a'), getpass.getpass('b')"
        self.assertEqual(self.execute(code, allow_stdin=True, stdin_hook=type_back)[1], "('aFalse', 'bTrue')")
        self.assertIn("cannot ask for input", self.execute("input()", allow_stdin=False)[0]["evalue"])

    def test_silent_code_and_user_expressions(self) -> None:
        self.execute("1")
        reply, text = self.execute("x = 4; print(x)", silent=True, user_expressions={"a": "x + 1", "b": "absent"})
        self.assertEqual((reply["execution_count"], text), (1, ""))
        self.assertEqual(reply["user_expressions"]["a"]["data"], {"text/plain": "5"})
        self.assertEqual(reply["user_expressions"]["b"]["ename"], "NameError")
        self.assertEqual(self.execute("x")[0]["execution_count"], 2)

    def test_a_message_with_the_wrong_signature_is_not_run(self) -> None:
        socket = self.client.shell_channel.socket
        for key in (b"wrong", b""):
            Session(key=key).send(socket, "execute_request", {"code": "forged = 1"})
        socket.send_multipart([b"not a message"])
        self.assertEqual(self.execute("'forged' in globals()")[1], "False")

    def test_shutting_down_closes_files(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            self.execute(f"log = open({folder!r} + '/log', 'w'); log.write('kept')")
            process = self.manager.provisioner.process
            self.assertEqual(self.client.shutdown(reply=True, timeout=PATIENCE)["content"]["status"], "ok")
            self.assertEqual(process.wait(PATIENCE), 0)
            self.assertEqual(Path(folder, "log").read_text(), "kept")

    def test_a_restart_keeps_the_connection(self) -> None:
        self.execute("x = 1")
        self.manager.restart_kernel()
        self.client.wait_for_ready(PATIENCE)
        self.assertEqual(self.execute("x")[0]["ename"], "NameError")


class Notebooks(unittest.TestCase):
    def test_nbclient_executes_the_examples(self) -> None:
        examples = sorted((REPOSITORY / "examples").glob("*.ipynb"))
        self.assertTrue(examples)
        for path in examples:
            with self.subTest(path.name):
                notebook = nbformat.read(path, 4)
                nbclient.execute(notebook, cwd=str(path.parent), kernel_name="gradbook")
                nbformat.validate(notebook)
                self.assertTrue(any(cell.get("outputs") for cell in notebook.cells))

    def test_nbclient_over_ipc(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            manager = KernelManager(kernel_name="gradbook", transport="ipc", ip=f"{folder}/kernel")
            client = nbclient.NotebookClient(new_notebook(cells=[new_code_cell("6 * 7")]), manager, timeout=PATIENCE)
            self.assertEqual(client.execute(cleanup_kc=True).cells[0].outputs[0].data["text/plain"], "42")

    def test_saved_notebooks_are_valid(self) -> None:
        rich = (
            "class Rich:\n    def _repr_json_(self): return {'a': 1}\n    def _repr_png_(self): return b'png'\nRich()"
        )
        cells = [new_markdown_cell("# A"), *map(new_code_cell, ["print(1)", PLOT, rich, "1 / 0", "2"])]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "a.ipynb")
            nbformat.write(new_notebook(cells=cells), path)
            self.assertEqual(
                subprocess.run([GRADBOOK, "run", "--output", path, path], capture_output=True).returncode, 1
            )
            saved = nbformat.read(path, 4)
        nbformat.validate(saved)
        kinds = [output.output_type for cell in saved.cells[1:] for output in cell.outputs]
        self.assertEqual(kinds, ["stream", "display_data", "execute_result", "error"])
