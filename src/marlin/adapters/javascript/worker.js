// Runs the kernel off the caller's thread. It gets one request at a time, and answers each once.
import { Kernel } from "./kernel.js";
import layout from "./layout.js";

const SLICE_MS = 100;
const LEAST_NODES = 2000;
const port = globalThis.process?.versions?.node ? (await import("node:worker_threads")).parentPort : globalThis;
let kernel;
let stopped;

async function load(options) {
  kernel = await Kernel.load(options);
}

/** A busy worker hears nothing. So a search that may have to end early goes in slices of a node budget. */
async function search({ method, moves, timeLimit, stoppable }) {
  const deadline = performance.now() + 1000 * timeLimit;
  const hurried = timeLimit < Infinity;
  kernel.begin(method, moves, hurried);
  stopped = false;
  for (let budget = layout.constants.QUICK_NODES, total = 0; ; ) {
    const started = performance.now();
    const { proven, nodes } = kernel.work(budget);
    const pace = nodes / Math.max(performance.now() - started, 1); // A browser's clock is that coarse.
    total += nodes;
    if (stoppable && !proven) await new Promise((resume) => (globalThis.setImmediate ?? setTimeout)(resume));
    const left = deadline - performance.now();
    if (proven || stopped || left <= 0) return { ...kernel.answer(method), proven, nodes: total };
    budget = hurried || stoppable ? Math.max(Math.floor(pace * Math.min(SLICE_MS, left)), LEAST_NODES) : Infinity;
  }
}

port.addEventListener("message", async ({ data }) => {
  if (data === "stop") {
    stopped = true;
    return;
  }
  try {
    port.postMessage({ answer: await (data.method ? search(data) : load(data)) });
  } catch (error) {
    port.postMessage({ error: { ...error, name: error.name, message: error.message } });
  }
});
