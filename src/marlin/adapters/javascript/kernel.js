// The kernel's host: it lays out memory as layout.js says, and passes requests in and answers out.
import layout from "./layout.js";

const { constants: K, bytes, records, rules } = layout;
const MB = 2 ** 20;
const PAGE = 2 ** 16;
const UNLIMITED = 2 ** 62;
const QUESTIONS = { solve: K.SOLVE, analyze: K.ANALYZE, bestMove: K.CHOOSE };

export const failure = (name, message, more) => Object.assign(new Error(message), { name }, more);

/** One of the module's files. A book or a kernel of another export would give wrong scores, so it is checked. */
async function read(name) {
  const url = new URL(name, import.meta.url);
  const digest = layout.digests[name];
  try {
    if (url.protocol !== "file:") return await (await fetch(url, { integrity: `sha256-${digest}` })).blob();
    const [{ readFile }, { createHash }] = await Promise.all([import("node:fs/promises"), import("node:crypto")]);
    const contents = await readFile(url);
    if (createHash("sha256").update(contents).digest("base64") !== digest) throw new Error("its digest differs");
    return new Blob([contents]);
  } catch (error) {
    throw failure("KernelError", `${url} is missing, damaged or from another export: ${error.message}`);
  }
}

async function unpack(name) {
  const stream = (await read(name)).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function instantiate() {
  const code = await (await read("kernel.wasm")).arrayBuffer();
  if (!globalThis.WebAssembly?.validate(code)) throw failure("KernelError", "Marlin needs WebAssembly with SIMD");
  return (await WebAssembly.instantiate(code)).instance.exports;
}

export class Kernel {
  #exports;
  #free;
  #words;
  #result;
  #request;
  #thread;

  static async load({ tableMb, book }) {
    const withBook = book && "book.bin" in layout.digests;
    const parts = [instantiate(), unpack("weights.bin"), unpack("network.bin"), withBook && unpack("book.bin")];
    return new Kernel(Math.floor(tableMb * MB), ...(await Promise.all(parts)));
  }

  constructor(tableSize, exports, weights, network, book) {
    this.#exports = exports;
    this.#free = exports.__heap_base.value;
    this.#result = this.#allocate(16);
    const room = () => this.#allocate(8 * K.MAX_BITS);
    const job = this.#record("Job", { threads: 1, boards: room(), order: room(), scores: room() });
    this.#thread = this.#record("ThreadState", {
      job: job.address,
      weights: this.#copy(weights),
      network: this.#copy(network),
      views: this.#allocate(bytes.views),
    });
    const fromBook = book ? { directory: this.#copy(book), ...layout.book } : { book_depth: -1 };
    this.#request = this.#record("Request", { thread: this.#thread.address, ...fromBook });
    const table = (size) => [this.#allocate(size), Math.floor(size / bytes.bucket)];
    const own = K.NEAR_SHARE * bytes.near <= tableSize && table(bytes.near);
    const [far, far_buckets] = table(tableSize);
    const [near, near_buckets] = own || [far, far_buckets];
    this.#thread.set({ far, far_buckets, near, near_buckets });
  }

  /** Take up a request, or throw the reason why its moves cannot be asked about. */
  begin(method, moves, hurried) {
    const names = [...moves.slice(0, 2 * K.MAX_BITS)].slice(0, K.MAX_BITS);
    const columns = names.map((name) => layout.columnNames.indexOf(name));
    this.#request.set({ question: QUESTIONS[method], hurried, moves: columns, length: columns.length });
    const fault = this.#call("begin");
    if (fault === K.PLAYABLE) return;
    const played = this.#request.get("played");
    const cause = {
      [K.NO_COLUMN]: `Invalid character '${names[played]}' in move string`,
      [K.FULL_COLUMN]: `Column ${columns[played] + 1} is full`,
      [K.WON]: `The game is over: ${"OX"[played % 2]} won on move ${played}`,
      [K.DRAWN]: "The game is over: it is a draw",
    }[fault];
    if (played === names.length) throw failure("GameOverError", cause);
    throw failure("IllegalMoveError", `${cause} (move ${played + 1})`, { moveNumber: played + 1 });
  }

  /** Search for about so many nodes more. */
  work(budget) {
    this.#thread.set({ nodes: 0, next_poll: 0, budget: Math.min(budget, UNLIMITED) });
    return { proven: this.#call("work") === 1, nodes: this.#thread.get("nodes") };
  }

  /** What is proven so far, in the form of a method's answer. */
  answer(method) {
    const { get } = this.#request;
    const scored = (lower, upper) => ({ score: lower === upper ? lower : null, lower, upper });
    if (method === "solve") return scored(get("lower"), get("upper"));
    if (method === "bestMove") return { column: get("column") + 1, ...scored(get("lowers", get("column")), get("upper")) };
    const bounds = Array.from({ length: rules.width }, (_, column) =>
      get("lowers", column) === K.NO_SCORE ? null : { lower: get("lowers", column), upper: get("uppers", column) },
    );
    return { scores: bounds.map((move) => move && scored(move.lower, move.upper).score), bounds };
  }

  #call(routine) {
    // Numba's calling convention: where to put the result, where to put an exception, the arguments.
    if (this.#exports[`marlin_${routine}`](this.#result, this.#result + 8, this.#request.address)) {
      throw failure("KernelError", `The kernel failed in ${routine}`);
    }
    return Number(this.#words[this.#result / 8]);
  }

  /** Zeroed memory that starts on a cache line. It is written to now, so that no search waits for its pages. */
  #allocate(size) {
    const { memory } = this.#exports;
    const address = Math.ceil(this.#free / 64) * 64;
    this.#free = address + size;
    try {
      memory.grow(Math.max(0, Math.ceil((this.#free - memory.buffer.byteLength) / PAGE)));
    } catch {
      throw failure("KernelError", `There is no room for ${Math.ceil(this.#free / MB)} MB: try a smaller tableMb`);
    }
    this.#words = new BigInt64Array(memory.buffer);
    new Uint8Array(memory.buffer, address, size).fill(0);
    return address;
  }

  #copy(contents) {
    const address = this.#allocate(contents.length);
    new Uint8Array(this.#exports.memory.buffer, address).set(contents);
    return address;
  }

  #record(name, initial) {
    const { size, offsets } = records[name];
    const address = this.#allocate(size);
    const at = (field) => (address + offsets[field]) / 8;
    const get = (field, index = 0) => Number(this.#words[at(field) + index]);
    const set = (fields) => {
      for (const [field, value] of Object.entries(fields)) this.#words.set([value].flat().map(BigInt), at(field));
    };
    set(initial);
    return { address, get, set };
  }
}
