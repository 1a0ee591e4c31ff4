// Marlin, a perfect-play Connect Four solver. MIT licence. marlin.d.ts describes this module.
import { failure } from "./kernel.js";
import layout from "./layout.js";

export async function load(options) {
  const { least, usual, most } = layout.tableMb;
  const { tableMb = usual, book = true } = checked(options, "tableMb", "book");
  if (typeof tableMb !== "number" || !(least <= tableMb && tableMb <= most)) {
    throw failure("InputError", `tableMb must be a number from ${least} to ${most}, not ${tableMb}`);
  }
  const line = new Line();
  try {
    await line.open();
    await line.ask({ tableMb, book: Boolean(book) });
  } catch (error) {
    line.close(error);
    throw error;
  }

  const asking = (method) => async (moves, limits) => {
    const { timeLimit = Infinity, signal } = checked(limits, "timeLimit", "signal");
    if (typeof moves !== "string") {
      throw failure("InputError", `Moves must be a string such as "4453", with columns from 1, not ${typeof moves}`);
    }
    if (typeof timeLimit !== "number" || !(timeLimit >= 0)) {
      throw failure("InputError", `timeLimit must be 0 or more seconds, not ${timeLimit}`);
    }
    signal?.throwIfAborted();
    return line.ask({ method, moves, timeLimit, stoppable: Boolean(signal) }, signal);
  };
  return {
    rules: { ...layout.rules },
    columnNames: layout.columnNames,
    solve: asking("solve"),
    analyze: asking("analyze"),
    bestMove: asking("bestMove"),
    close: () => line.close(failure("ClosedError", "This Marlin is closed")),
  };
}

/** A misspelt time limit would otherwise be no limit at all. */
function checked(options = {}, ...names) {
  const known = typeof options === "object" && options && Object.keys(options).every((name) => names.includes(name));
  if (!known) throw failure("InputError", `The options are { ${names.join(", ")} }, not ${JSON.stringify(options)}`);
  return options;
}

/** The worker, and the requests that wait for it. The first is the one that it has in hand. */
class Line {
  #worker;
  #waiting = [];
  #closed;

  async open() {
    const url = new URL("worker.js", import.meta.url);
    const fail = ({ message }) => this.close(failure("KernelError", `${url} failed: ${message ?? "it did not load"}`));
    if (url.protocol === "file:") {
      const { Worker } = await import("node:worker_threads");
      this.#worker = new Worker(url, { execArgv: [] }).on("message", (reply) => this.#hear(reply)).on("error", fail);
    } else {
      this.#worker = new Worker(url, { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#hear(data);
      this.#worker.onerror = fail;
    }
  }

  ask(message, signal) {
    if (this.#closed) throw this.#closed;
    const { promise, ...request } = deferred();
    const abort = () => {
      const place = this.#waiting.indexOf(request);
      if (place === 0) this.#worker.postMessage("stop");
      if (place > 0) this.#waiting.splice(place, 1);
      request.reject(signal.reason);
    };
    signal?.addEventListener("abort", abort);
    if (this.#waiting.push(Object.assign(request, { message })) === 1) this.#next();
    return promise.finally(() => signal?.removeEventListener("abort", abort));
  }

  close(reason) {
    this.#closed ??= reason;
    this.#worker?.terminate();
    for (const request of this.#waiting.splice(0)) request.reject(reason);
  }

  #hear({ answer, error }) {
    const request = this.#waiting.shift();
    if (error) request?.reject(failure(error.name, error.message, error));
    else request?.resolve(answer);
    this.#next();
  }

  #next() {
    const [request] = this.#waiting;
    if (request) this.#worker.postMessage(request.message);
    this.#worker[request ? "ref" : "unref"]?.(); // An idle worker does not keep Node running.
  }
}

function deferred() {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
}
