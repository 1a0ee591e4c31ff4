// Runs the package under Pyodide. The first message is site.json, and each later one a request.

const PACKAGES = "/packages";
const PROGRESS = "/progress"; // also the name of the browser's database
const UPLOAD = "/tmp/that-you-chose";
const DEFLATED = ".deflated";
const POLL_MS = 40;
const REPORT_MS = 100;

const root = new URL("..", import.meta.url);
const fromNetwork = fetch.bind(self);

let site, python, routes;
const installed = new Set();
const keeping = [];

class DownloadError extends Error {}

/** A file's bytes. They are kept where offline.js looks for them, under the same key. */
async function download(path, onBytes = () => {}) {
  const key = new URL(`${path}?${site.files[path]}`, root);
  const cache = await self.caches?.open(`marlin ${root}`).catch(() => null);
  try {
    const kept = await cache?.match(key);
    const response = kept ?? (await fromNetwork(key));
    if (!response.ok) throw new Error(response.statusText);
    const counting = new TransformStream({
      transform(chunk, stream) {
        onBytes(chunk.length);
        stream.enqueue(chunk);
      },
    });
    const bytes = await new Response(response.body.pipeThrough(counting)).arrayBuffer();
    if (!kept) keeping.push(cache?.put(key, new Response(bytes)).catch(() => {}));
    if (!path.endsWith(DEFLATED)) return bytes;
    return await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  } catch (cause) {
    throw new DownloadError(path, { cause });
  }
}

async function start() {
  let [loaded, reported] = [0, 0];
  const count = (bytes) => {
    loaded += bytes;
    if (loaded < site.bytes && Date.now() - reported < REPORT_MS) return;
    reported = Date.now();
    postMessage({ loaded });
  };
  const files = Object.fromEntries(site.first.map((path) => [path.replace(DEFLATED, ""), download(path, count)]));
  // Pyodide fetches its own files: these are the ones.
  self.fetch = async (url) => {
    const path = String(url).slice(root.href.length);
    return new Response(await files[path], { headers: { "Content-Type": "application/wasm" } });
  };
  const booting = import("../engine/pyodide.mjs")
    .catch((cause) => Promise.reject(new DownloadError("pyodide.mjs", { cause })))
    .then(({ loadPyodide }) =>
      loadPyodide({ indexURL: new URL("engine/", root).href, env: { MARLIN_DATA_DIR: PROGRESS, PYTHONPATH: PACKAGES } }),
    );
  // If it cannot start, it only logs the error, and never settles.
  const warn = console.warn;
  const refused = new Promise((_, reject) => {
    console.warn = (what) => (what instanceof Error ? reject(what) : warn(what));
  });
  [python] = await Promise.race([Promise.all([booting, ...Object.values(files)]), refused]);
  console.warn = warn;

  unpack(await files["engine/marlin.zip"], PACKAGES);
  python.FS.writeFile(`${PACKAGES}/marlin/book/7x6.book`, new Uint8Array(await files["engine/7x6.book"]));
  python.FS.mkdir(PROGRESS);
  python.FS.mount(python.FS.filesystems.IDBFS, {}, PROGRESS);
  python.runPython("import importlib; importlib.invalidate_caches()");
  routes = python.pyimport("marlin.web.site").Site(python.toPy(site.info.offered));
  await Promise.all(keeping);
  return { ready: true };
}

const unpack = (archive, extractDir) => python.unpackArchive(archive, "zip", { extractDir });

/** Whether the page has revoked this URL. */
function stopSignal(ticket) {
  let [stopped, asked] = [false, performance.now()];
  return () => {
    if (stopped || performance.now() - asked < POLL_MS) return stopped;
    try {
      const request = new XMLHttpRequest();
      request.open("GET", ticket, false);
      request.send();
    } catch {
      stopped = true;
    }
    asked = performance.now();
    return stopped;
  };
}

async function answer({ route, fields, ticket }, hasStorage = false) {
  const reply = JSON.parse(routes.begin(route, fields, hasStorage));
  if (!reply.needs) return reply;
  if (!installed.has(reply.needs)) {
    const archive = await download(site.kernels[reply.needs]).catch(() => null);
    if (!archive) return { problem: { error: "engine", detail: `The engine for ${reply.needs} could not be downloaded` } };
    unpack(archive, `${PACKAGES}/marlin`);
    installed.add(reply.needs);
  }
  return JSON.parse(routes.search(stopSignal(ticket)));
}

/** Copy the progress from the browser's database, or back to it. Resolves to whether that worked. */
const synced = (reading) => new Promise((resolve) => python.FS.syncfs(reading, (error) => resolve(!error))).catch(() => false);

async function answerWithProgress(request) {
  const hasStorage = await synced(true);
  if (request.route === "practice/save") {
    const reply = await answer({ ...request, route: "practice/totals" }, true); // This makes the file, if need be.
    return reply.problem ? reply : { answer: python.FS.readFile(`${PROGRESS}/progress.sqlite`) };
  }
  if (request.file) {
    python.FS.writeFile(UPLOAD, new Uint8Array(await request.file.arrayBuffer()));
    request.fields = JSON.stringify({ path: UPLOAD });
  }
  const reply = await answer(request, hasStorage);
  if (reply.problem && request.file) reply.problem.detail = reply.problem.detail.replace(UPLOAD, () => request.file.name ?? "That");
  if (!hasStorage || (await synced(false))) return reply;
  return { problem: { error: "engine", detail: "The browser refused to store the progress. Its storage may be full" } };
}

function handle(message) {
  if (!site) {
    site = message;
    return start();
  }
  if (!message.route.startsWith("practice/")) return answer(message);
  // Each tab has a copy of the file, so they take turns.
  const work = () => answerWithProgress(message);
  return navigator.locks ? navigator.locks.request(PROGRESS, work) : work();
}

function faultOf(error) {
  if (error instanceof DownloadError) return "download";
  if (error instanceof WebAssembly.CompileError) return "browser";
  if (error.type === "MemoryError" || /out of memory|allocat/i.test(error.message)) return "memory";
  console.error(error);
  return "crash";
}

self.onmessage = async ({ data }) => postMessage(await handle(data).catch((error) => ({ fault: faultOf(error) })));
