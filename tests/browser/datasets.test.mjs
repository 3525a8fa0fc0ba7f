// Where the binary finds Fashion-MNIST and trained weights: the cache, Debian's package, and a local repository.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";

const BINARY = fileURLToPath(new URL("../../target/release/gradbook", import.meta.url));
const [IMAGES, LABELS] = ["t10k-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz"];
const REMOTE = "/gluon/dataset/fashion-mnist/";
const WITHOUT_PACKAGE = "from mxnet.gluon.data.vision import _files\n_files.INSTALLED.clear()\n";
const LOAD = `from mxnet import gluon
pictures = gluon.data.vision.FashionMNIST(train=False)
print(len(pictures), pictures[0][0].shape, pictures[0][1])
`;
const LOADED = "10000 (28, 28, 1) 9\n";

/** A file of Debian's package, compressed differently. @param {string} name */
const published = (name) => gzipSync(gunzipSync(readFileSync(`/usr/share/datasets/fashion-mnist/${name}`)), { level: 1 });

/**
 * An empty MXNET_HOME, and a repository that serves `files`.
 *
 * @param {import("node:test").TestContext} context
 * @param {Record<string, Buffer>} files By their paths on the server.
 */
async function setUp(context, files) {
  const home = mkdtempSync(path.join(tmpdir(), "gradbook-"));
  /** @type {string[]} */
  const requests = [];
  const server = createServer(({ url = "" }, response) => {
    requests.push(url);
    response.statusCode = url in files ? 200 : 404;
    response.end(files[url]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => {
    server.close();
    rmSync(home, { recursive: true });
  });
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const env = { ...process.env, MXNET_HOME: home, MXNET_GLUON_REPO: `http://127.0.0.1:${port}`, NO_PROXY: "127.0.0.1" };
  /** @type {(code: string) => Promise<{failed: boolean, stdout: string, stderr: string}>} */
  const run = (code) => {
    writeFileSync(path.join(home, "program.py"), code);
    return new Promise((resolve) => {
      const words = ["run", "--device", "cpu", "program.py"];
      execFile(BINARY, words, { cwd: home, env }, (error, stdout, stderr) => resolve({ failed: !!error, stdout, stderr }));
    });
  };
  return { home, cache: path.join(home, "datasets/fashion-mnist"), files, requests, run };
}

test("Debian's package serves with no download", async (context) => {
  const { requests, run } = await setUp(context, {});
  assert.deepEqual([await run(LOAD), requests], [{ failed: false, stdout: LOADED, stderr: "" }, []]);
});

test("a download shows its progress, and is cached", async (context) => {
  const files = { [REMOTE + IMAGES]: published(IMAGES), [REMOTE + LABELS]: published(LABELS) };
  const { cache, requests, run } = await setUp(context, files);
  const first = await run(WITHOUT_PACKAGE + LOAD);
  assert.equal(first.stdout, LOADED, first.stderr);
  assert.match(first.stderr, /t10k-images-idx3-ubyte\.gz \[#{30}\] (\d\.\d) of \1 MB/);
  assert.deepEqual(readdirSync(cache).sort(), [IMAGES, LABELS]);
  assert.equal((await run(WITHOUT_PACKAGE + LOAD)).stdout, LOADED);
  assert.deepEqual(requests, Object.keys(files));
});

test("the cache comes first, and a damaged file in it is named and passed over", async (context) => {
  const { cache, run } = await setUp(context, {});
  mkdirSync(cache, { recursive: true });
  writeFileSync(path.join(cache, LABELS), published(LABELS).subarray(0, 100));
  const { stdout, stderr } = await run(LOAD);
  assert.equal(stdout, LOADED, stderr);
  assert.match(stderr, /t10k-labels-idx1-ubyte\.gz cannot be used: not a complete gzip file/);
});

test("a download that is missing or altered is an error, and leaves nothing", async (context) => {
  const { cache, files, run } = await setUp(context, {});
  assert.match((await run(WITHOUT_PACKAGE + LOAD)).stderr, /OSError: cannot get .*t10k-images.* from .*404/);
  const altered = gunzipSync(published(IMAGES));
  altered[5000] ^= 1;
  files[REMOTE + IMAGES] = gzipSync(altered, { level: 1 });
  const { failed, stderr } = await run(WITHOUT_PACKAGE + LOAD);
  assert.match(stderr, /OSError: cannot get .*t10k-images.*sha256 digest/);
  assert.deepEqual([failed, readdirSync(cache)], [true, []]);
});

test("trained weights are downloaded, unpacked, checked and loaded", async (context) => {
  const { home, files, requests, run } = await setUp(context, {});
  const imports = "from mxnet import init, nd\nfrom mxnet.gluon.model_zoo import model_store, vision\n";
  const made = await run(`${imports}import zipfile
from mxnet.gluon._downloads import sha1_of
net = vision.squeezenet1_1(classes=2)
net.initialize(init.Constant(0.25))
net(nd.zeros((1, 3, 224, 224)))
net.save_parameters("weights")
with zipfile.ZipFile("weights.zip", "w") as archive:
    archive.write("weights", f"squeezenet1.1-{sha1_of('weights')[:8]}.params")
`);
  assert.equal(made.stderr, "");
  const digest = createHash("sha1").update(readFileSync(path.join(home, "weights"))).digest("hex");
  files[`/gluon/models/squeezenet1.1-${digest.slice(0, 8)}.zip`] = readFileSync(path.join(home, "weights.zip"));
  /** @param {string} expected */
  const load = (expected) =>
    run(`${imports}model_store._model_sha1["squeezenet1.1"] = "${expected}"
print(vision.squeezenet1_1(pretrained=True, classes=2).output[0].weight.data().mean().asscalar())`);
  assert.match((await load(digest.slice(0, 8).padEnd(40, "0"))).stderr, /digest is not that of the published file/);
  assert.deepEqual([(await load(digest)).stdout, (await load(digest)).stdout, requests.length], ["0.25\n", "0.25\n", 2]);
});

test("CIFAR is read from its archive", async (context) => {
  const { home, files, run } = await setUp(context, {});
  // Two records: a label, and then planes of red, green and blue.
  const records = Buffer.from([3, 7].flatMap((label) => [label, ...[1, 2, 3].flatMap((level) => Array(1024).fill(level))]));
  writeFileSync(path.join(home, "test_batch.bin"), records);
  await run(`import tarfile\nwith tarfile.open("c.tar", "w") as tar:\n    tar.add("test_batch.bin")`);
  files["/gluon/dataset/cifar10/cifar-10-binary.tar.gz"] = gzipSync(readFileSync(path.join(home, "c.tar")));
  const { stdout, stderr } = await run(`from mxnet.gluon.data.vision import CIFAR10, _files
_files.CIFAR_SHA1["test_batch.bin"] = "${createHash("sha1").update(records).digest("hex")}"
picture, label = CIFAR10(train=False)[1]
print(picture.shape, picture[5, 6].asnumpy().tolist(), label)`);
  assert.equal(stdout, "(32, 32, 3) [1, 2, 3] 7\n", stderr);
});
