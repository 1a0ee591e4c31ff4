// Every request to the server, and the one answer to "is it there?": `state.online`.
//
// A search may rightly take long, so silence alone proves nothing. While a request is open, the server is asked
// for its info, which it gives at once. No info in time, or a broken request, puts the page offline and ends every
// open request. The asking then goes on until the server is back.

import { state, update } from "./store.js";

const PROBE_EVERY_MS = 1000;
const PROBE_PATIENCE_MS = 2500;
const OFFLINE_PATIENCE_MS = 10_000;
const COMPILE_SECONDS = 240;

export const OFFLINE = "The server does not answer. Is marlin serve still running?";

export const NO_SECRET =
  "Drills and progress belong to whoever runs this server. If that is you, open the whole address that marlin serve prints.";

/** The server keeps the progress in a file already. */
export const progressFile = null;

const SECRET = "marlin.secret.v1";
let secret = "";

/** Take the owner's secret out of the address, so that no shared link has it, and keep it for later visits. */
function takeSecret() {
  const given = location.hash.match(/^#secret=(\w+)$/)?.[1];
  if (given) history.replaceState(history.state, "", location.pathname + location.search);
  if (window.top !== window) return; // In a frame, another site could steer the owner's clicks.
  secret = given ?? secret;
  try {
    if (given) localStorage.setItem(SECRET, given);
    secret = localStorage.getItem(SECRET) ?? "";
  } catch {
    // Without storage, it lasts until the page is closed.
  }
}

takeSecret();
for (const event of ["popstate", "storage"]) window.addEventListener(event, takeSecret);

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const failure = ({ error, detail, ...more }) => Object.assign(new Error(detail), { kind: error, ...more });
const offline = () => failure({ error: "offline", detail: OFFLINE });

const open = new Set();
let watching = false;

function goOffline() {
  if (state.online) update({ online: false });
  for (const controller of open) controller.abort();
  watch();
}

async function watch() {
  if (watching) return;
  watching = true;
  while (open.size || !state.online || state.info?.compiling) {
    const earlier = [...open];
    await sleep(PROBE_EVERY_MS);
    if (!state.online || state.info?.compiling || earlier.some((controller) => open.has(controller))) await probe();
  }
  watching = false;
}

/** Ask whether the server is there. One that was restarted may have other limits. */
export async function probe() {
  const signal = AbortSignal.timeout(state.online ? PROBE_PATIENCE_MS : OFFLINE_PATIENCE_MS);
  const info = await exchange("api/info", { signal, cache: "no-store" }).catch(() => null);
  if (!info) return goOffline();
  update({ info, online: true });
  if (info.compiling) watch();
}

async function exchange(url, options, form = "json") {
  const owner = url.startsWith("api/practice/") ? { "X-Marlin-Secret": secret } : {};
  const response = await fetch(url, { ...options, headers: { ...options.headers, ...owner } });
  if (response.ok) return response[form]();
  const problem = await response.json();
  // Any other answer is a proxy's, for a server that it cannot reach.
  throw problem.error ? failure(problem) : new Error(response.statusText);
}

/** Rejects with an Error whose message is fit to show, and whose `kind` is the server's or "offline". */
async function request(url, { signal, ...options }, form) {
  if (!state.online) throw offline();
  const controller = new AbortController();
  // The most that an answer can take: the wait for a turn, the search, and the kernels' first compile.
  const timer = setTimeout(() => controller.abort(), 1000 * Math.min(2 * state.info.limits.seconds + COMPILE_SECONDS, 1e6));
  open.add(controller);
  watch();
  try {
    const answer = await exchange(url, { ...options, signal: AbortSignal.any([controller.signal, signal ?? []].flat()) }, form);
    signal?.throwIfAborted();
    return answer;
  } catch (error) {
    signal?.throwIfAborted();
    if (error.kind) throw error;
    goOffline();
    throw offline();
  } finally {
    clearTimeout(timer);
    open.delete(controller);
  }
}

const address = (route, query) => `api/${route}?${new URLSearchParams(query)}`;

/** Aborting `signal` closes the connection, which ends the server's search. */
export const get = (route, query, signal) => request(address(route, query), { signal });

export const getFile = (route, query) => request(address(route, query), {}, "blob");

export function post(route, body, signal) {
  const headers = { "Content-Type": "application/json" };
  return request(`api/${route}`, { method: "POST", headers, body: JSON.stringify(body), signal });
}
