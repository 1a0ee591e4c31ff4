// The static site's connection.js: the same exports as the server's, answered by the package in a worker.
//
// The worker does one request at a time, and hears no message meanwhile. So each request has a blob URL, which the
// search keeps trying to read: revoking it stops the search. That needs no shared memory, and so no special headers.

import { state, update } from "./store.js";

const RETRY_MS = 5000;
const QUICK_SECONDS = 0.5;
const QUICK_ROUTES = /^(parse|position|board\.svg|move|practice\/(totals|attempt|skip|remove|save|load))$/;
// A module with one function, which returns a vector.
const SIMD = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];

const STILL = "The board still works, but without results.";
const FAULTS = {
  browser: `This browser cannot run Marlin's engine, which needs WebAssembly with SIMD. Try a newer one. ${STILL}`,
  memory: `There is not enough memory for Marlin's engine. Close other tabs or apps, then reload. ${STILL}`,
  download: `Marlin's engine could not be downloaded, and will be tried again. ${STILL}`,
  crash: `Marlin's engine has stopped. Reload the page to start it again. ${STILL}`,
};

export const OFFLINE = "Marlin's engine is not running.";
export const NO_SECRET = "This browser lets the site store nothing, so there are no drills and no progress.";

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const failure = ({ error, detail, ...more }) => Object.assign(new Error(detail), { kind: error, ...more });
const offline = () => failure({ error: "offline", detail: state.fault ?? OFFLINE });
const root = new URL("..", import.meta.url);

let starting = null;
let worker = null;
let ready = false;
let running = null;
let waiting = [];

/** Start the engine, if it has not been. The info comes long before it is ready. */
export const probe = () => (starting ??= start());

async function start() {
  const site = await fetch(new URL("site.json", root)).then((response) => response.json()).catch(() => null);
  if (!site) return fail("download");
  update({ info: site.info });
  if (!globalThis.WebAssembly?.validate(new Uint8Array(SIMD))) return fail("browser");
  update({ online: true, fault: null, loading: { loaded: 0, total: site.bytes } });
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onerror = () => fail(ready ? "crash" : "download");
  worker.onmessage = ({ data }) => {
    if (data.fault) fail(data.fault);
    else if (data.loaded) update({ loading: { loaded: Math.min(data.loaded, site.bytes), total: site.bytes } });
    else if (data.ready) becomeReady();
    else settle(data);
  };
  worker.postMessage(site);
}

function becomeReady() {
  ready = true;
  update({ loading: null });
  next();
  // Only now, so that it finds the engine's files in the cache and downloads none twice.
  navigator.serviceWorker?.register(new URL("offline.js", root)).catch(() => {});
}

function fail(cause) {
  worker?.terminate();
  const open = [running ?? [], waiting].flat();
  [worker, ready, running, waiting] = [null, false, null, []];
  update({ online: false, loading: null, fault: FAULTS[cause] });
  for (const job of open) job.reject(offline());
  if (cause === "download") setTimeout(start, RETRY_MS);
}

function next() {
  if (!ready || !waiting.length) return;
  const quick = waiting.find((job) => job.quick);
  if (running) {
    // A long search gives way, and later goes on from what the table has kept.
    if (quick && !running.quick) URL.revokeObjectURL(running.ticket);
    return;
  }
  running = quick ?? waiting[0];
  waiting = waiting.filter((job) => job !== running);
  running.ticket = URL.createObjectURL(new Blob());
  const { route, fields, file, ticket } = running;
  worker.postMessage({ route, fields, file, ticket });
}

function settle({ answer, problem }) {
  const job = running;
  running = null;
  URL.revokeObjectURL(job.ticket);
  if (answer) job.resolve(answer);
  else if (problem) job.reject(failure(problem));
  else if (!job.signal?.aborted) waiting.unshift(job);
  next();
}

function request(route, fields, signal, file) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    if (state.fault) throw offline();
    const quick = QUICK_ROUTES.test(route) || fields.time_limit <= QUICK_SECONDS;
    const job = { route, fields: JSON.stringify(fields), file, signal, quick, resolve, reject };
    signal?.addEventListener("abort", () => {
      waiting = waiting.filter((other) => other !== job);
      if (running === job) URL.revokeObjectURL(job.ticket);
      reject(signal.reason);
    });
    waiting.push(job);
    next();
  });
}

export const get = (route, query, signal) => request(route, query ?? {}, signal);

export const getFile = async (route, query) => new Blob([(await request(route, query)).svg], { type: "image/svg+xml" });

export function post(route, body, signal) {
  // Drills are worth keeping when the disk runs low. Some browsers ask the user, so it waits until there are any.
  if (/^practice\/(mistakes|repertoire)$/.test(route)) navigator.storage?.persist?.().catch(() => {});
  return request(route, body, signal);
}

export const progressFile = {
  save: async () => new Blob([await request("practice/save", {})], { type: "application/vnd.sqlite3" }),
  load: (file) => request("practice/load", {}, undefined, file),
};
