// Running cells, with the kernel in the browser and with the native one.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  KERNELS,
  PNG,
  choose,
  code,
  evaluate,
  keys,
  open,
  pictureShown,
  press,
  runAll,
  settle,
  sources,
  texts,
  watchFigure,
} from "./page-fixture.mjs";

const SQUARES = `
import time
from IPython.display import SVG, clear_output, display
def square(side):
    return SVG(f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}"><text>é#%</text></svg>')
def each(show):
    for side in range(20, 60, 4):
        show(side)
        time.sleep(0.1)
`;

for (const kernel of KERNELS) {
  describe(`with the ${kernel} kernel`, () => {
    test("Run All stops at an error, whose traceback has the user's line and no engine frames", async () => {
      const failing = "from mxnet import np\nshare = np.ones(2) + np.ones(3)";
      const page = await open([code("print('first'); 6 * 7"), code(failing), code("print('never')")], { kernel });
      await runAll(page);
      assert.deepEqual(await texts(page, ".stdout, .result"), ["first\n", "42"]);
      assert.deepEqual(await texts(page, ".prompt"), ["[1]", "[2]", "[ ]"]);
      const [traceback] = await texts(page, ".error");
      assert.match(traceback, /share = np\.ones\(2\) \+ np\.ones\(3\)[^]*\(2,\).*\(3,\)/);
      assert.doesNotMatch(traceback, /\.py|_gradbook/);

      assert.match(await evaluate(page, "%time 2 + 3"), /Wall time[^]*5$/);
      assert.match(await evaluate(page, "%%time\ndef twice(x):\n    'Doubles.'"), /Wall time/);
      assert.match(await evaluate(page, "twice?"), /twice\(x\)[^]*Doubles\./);
    });

    test("progress bars redraw, floods are folded, and pictures and tables are shown", async () => {
      const page = await open(
        [
          code("for done in (10, 50, 100):\n    print(f'\\r{done}%', end='', flush=True)"),
          code("for number in range(30000):\n    print(number)"),
          code(
            `import base64\nclass Dot:\n    _repr_png_ = lambda _: base64.b64decode('${PNG}')\n    __repr__ = lambda _: 'dot'\nDot()`,
          ),
          code("from IPython.display import HTML\nHTML('<table><tr><th>loss<td>0.5</table>')"),
        ],
        { kernel },
      );
      await runAll(page);
      const [progress, flood] = await texts(page, ".stdout");
      assert.equal(progress, "100%");
      assert.match(flood, /^0\n1\n[^]*lines left out: 29000[^]*\n29999\n$/);
      await pictureShown(page, "dot");
      assert.deepEqual(await texts(page, ".outputs :is(th, td)"), ["loss", "0.5"]);

      // The page still takes keys and clicks during an endless flood.
      await press(page, "Add code at the end");
      await page.keyboard.insertText("while True: print('flood')");
      await keys(page, "Shift+Enter");
      await page.locator("[data-state=running] .stdout", { hasText: "lines left out" }).waitFor();
      await page.keyboard.type("12345");
      await press(page, "Stop");
      await settle(page);
      assert.equal((await sources(page)).at(-1), "12345");
    });

    test("a figure is replaced in place, by its display id or after clear_output(wait=True)", async () => {
      const page = await open([code(SQUARES)], { kernel });
      await runAll(page);
      for (const program of [
        "shown = display(square(10), display_id=True)\neach(lambda side: shown.update(square(side)))",
        "each(lambda side: (clear_output(wait=True), time.sleep(0.05), display(square(side))))",
      ]) {
        await choose(page, "Run", "Clear all outputs");
        await page.locator(".outputs img").waitFor({ state: "detached" });
        const watch = await watchFigure(page, "svg");
        await evaluate(page, program);
        await page.waitForFunction(() => document.querySelector("main")?.querySelector("img")?.naturalWidth === 56);
        const { whileRunning, flickered } = await watch.jsonValue();
        assert.equal(await page.locator(".outputs > *").count(), 1);
        assert.ok(whileRunning >= 2, `${whileRunning} pictures were shown while the cell ran`);
        assert.equal(flickered, false);
      }
    });

    test("Stop keeps the variables, input() is answered in the cell, and Restart forgets", async () => {
      const looping = "import time\nkept = 7\nprint('looping')\nwhile True: time.sleep(0.01)";
      const page = await open([code(looping), code("print('never')")], { kernel });
      await press(page, "Run All");
      await page.locator(".stdout", { hasText: "looping" }).waitFor();
      await press(page, "Stop");
      await settle(page);
      assert.match((await texts(page, ".error")).join(), /KeyboardInterrupt/);
      assert.deepEqual(await texts(page, ".prompt"), ["[1]", "[ ]"]);

      await press(page, "Add code at the end");
      await page.keyboard.insertText(
        "import getpass\ninput('Name: ') * kept, len(getpass.getpass('Key: ')), input('More: ')",
      );
      await keys(page, "Control+Enter");
      await page.getByLabel("Name:").waitFor();
      await page.keyboard.type("é\n");
      assert.equal(await page.getByLabel("Key:").getAttribute("type"), "password");
      await page.keyboard.type("secret\n");
      await page.getByLabel("More:").waitFor();
      await page.keyboard.type("\n");
      await settle(page);
      const exchange = ["Name: é\nKey: ········\nMore: \n", "('ééééééé', 6, '')"];
      assert.deepEqual(await texts(page, "[aria-current] .outputs > *"), exchange);

      await keys(page, "Control+Enter");
      await page.getByLabel("Name:").waitFor();
      await press(page, "Stop");
      await settle(page);
      assert.match((await texts(page, "[aria-current] .error")).join(), /KeyboardInterrupt/);
      await keys(page, "Escape", "0", "0");
      assert.equal(await evaluate(page, "'kept' in globals()"), "False");
    });

    test("a cell that ignores Stop leads to the offer of a restart", async () => {
      const stubborn =
        "while True:\n    try:\n        print('looping')\n        while True: pass\n    except KeyboardInterrupt: pass";
      const page = await open([code(stubborn)], { kernel });
      await keys(page, "Control+Enter");
      await page.locator(".stdout", { hasText: "looping" }).waitFor();
      await keys(page, "i", "i");
      await press(page.locator(".notice", { hasText: "has not stopped" }), "Restart Python");
      assert.equal(await evaluate(page, "1 + 1"), "2");
      assert.deepEqual(await texts(page, ".notice"), []);
    });

    test("completions, signatures and docstrings come from the live kernel", async () => {
      const made =
        "class Net:\n    def scale(self, factor, bias=0):\n        'Scales it.'\nnet = Net()\nsetattr(net, 'wei' + 'ghts', 1)";
      const page = await open([code(made)], { kernel });
      await runAll(page);
      await press(page, "Add code at the end");
      await page.keyboard.type("'😀', net.we");
      await page.getByRole("option", { name: "weights" }).waitFor();
      await keys(page, "Tab");
      await page.keyboard.type(", net.scale(");
      await page.locator(".help", { hasText: "scale(factor, bias=0)" }).waitFor();
      await keys(page, "Shift+Tab");
      await page.locator(".help", { hasText: "Scales it." }).waitFor();
      await page.keyboard.type("2)");
      await page.locator(".help").waitFor({ state: "detached" });
      // A list that nobody asked for does not take the line break.
      await page.keyboard.type(", ne");
      await page.getByRole("option").first().waitFor();
      await keys(page, "Enter");
      assert.equal((await sources(page))[1].trimEnd(), "'😀', net.weights, net.scale(2), ne");
    });

    test("the panel shows variables with shape, dtype, device and a heat map, and the memory in use", async () => {
      const made =
        "from mxnet import np\nw = np.array([[-1, 0, 1], [1, 1, 1]])\nbig = np.arange(1000000)\nnote = '<b>'";
      const page = await open([code(made)], { kernel });
      await press(page, "Variables");
      await runAll(page);
      const row = page.locator(".variable", { has: page.getByText("w", { exact: true }) });
      assert.match(await row.innerText(), /\(2, 3\) · float32 · cpu[^]*-1 to 1/);
      const pixels = await row.locator("canvas").evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
        return [canvas.width, canvas.height, ...(canvas.getContext("2d")?.getImageData(0, 0, 3, 1).data ?? [])];
      });
      assert.deepEqual(pixels.slice(0, 2), [3, 2]);
      assert.ok(pixels[2] > pixels[4] && pixels[10] < pixels[12], `-1 is warm and 1 is blue in ${pixels}`);
      assert.match(await page.innerText("#variable-list"), /note\s+str\s+'<b>'/);
      assert.match(await page.innerText("#memory-in-use"), /^[4-9]\.\d MB/);
      await evaluate(page, "del w");
      await row.waitFor({ state: "detached" });
    });
  });
}
