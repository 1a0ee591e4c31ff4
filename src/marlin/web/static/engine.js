// Asking the engine for what the page needs. A search that is no longer needed is aborted, which ends it.

import { get } from "./api.js";
import { playChoice } from "./game.js";
import { isMarlinsTurn, notify, state, update } from "./state.js";

const GLANCE_SECONDS = 0.4;
const SEARCH_SECONDS = 4;
const MOVE_SECONDS = 3;
const PAUSE_MS = 350; // the least that Marlin takes, so that two discs do not fall as one
const RETRY_MS = 1000;

const running = new Map();

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const subject = ({ moves, size }) => ({ pos: moves, size });
const within = (seconds) => ({ time_limit: Math.min(seconds, state.info.limits.seconds) });

/** Keep one job of each name going. A new `key` replaces the job; a false one only ends it. */
function keep(name, key, job, idle = {}) {
  const old = running.get(name);
  if ((old?.key || "") === (key || "")) return;
  old?.controller.abort();
  const controller = new AbortController();
  const { signal } = controller;
  running.set(name, { key, controller });
  queueMicrotask(async () => {
    try {
      if (key && !signal.aborted) await job(signal);
    } catch (error) {
      if (!signal.aborted) notify(error.message);
    }
    if (!signal.aborted) update(idle);
  });
}

/** A request that is repeated for as long as the server is busy. */
async function ask(route, query, signal) {
  for (;;) {
    try {
      const answer = await get(route, query, signal);
      signal.throwIfAborted();
      return answer;
    } catch (error) {
      if (error.kind !== "busy") throw error;
      await sleep(RETRY_MS);
    }
  }
}

// The user's wishes, each for one position or game.
const wishes = { effort: null, bestMove: "", review: "" };

const keyOf = ({ moves, size }) => `${size} ${moves}`;
const gameKey = () => keyOf({ moves: state.game, size: state.position.size });

function wish(changes) {
  Object.assign(wishes, changes);
  update({});
}

export const searchLonger = () => wish({ effort: { key: keyOf(state.position), kind: "long", id: Date.now() } });
export const stopSearch = () => wish({ effort: { key: keyOf(state.position), kind: "none" } });
export const playBestMove = () => wish({ bestMove: keyOf(state.position) });
export const toggleReview = () => wish({ review: wishes.review || !state.game ? "" : gameKey() });

/** Start and end searches to suit the state. */
export function followState() {
  const { position, layers, level } = state;
  const key = keyOf(position);
  if (wishes.effort?.key !== key) wishes.effort = null;
  if (wishes.bestMove !== key) wishes.bestMove = "";
  if (wishes.review !== gameKey()) wishes.review = "";

  const marlins = isMarlinsTurn(state);
  const moving = marlins || (wishes.bestMove && !position.is_over);
  const strength = marlins ? level : state.info.levels.length;
  keep("move", moving && `${key} ${strength}`, (signal) => move(position, strength, signal), { thinking: false });

  const effort = wishes.effort?.kind ?? (moving ? "glance" : "usual");
  const analysing = layers.results && !position.is_over && effort !== "none";
  const analysisKey = analysing && `${key} ${effort} ${wishes.effort?.id}`;
  keep("analysis", analysisKey, (signal) => analyse(position, effort, signal), { searching: "" });

  const lineKey = layers.line && !position.is_over && !moving && `${key} ${state.analysis?.proven === true}`;
  keep("line", lineKey, (signal) => findLine(position, signal));
  keep("review", wishes.review, review, { reviewing: false });
}

async function analyse(position, effort, signal) {
  if (state.analysis?.proven) return;
  const deepen = async (seconds) => {
    update({ analysis: await ask("analysis", { ...subject(position), ...within(seconds) }, signal) });
    return state.analysis.proven;
  };

  if (effort !== "long") {
    update({ searching: "glance" });
    // A glance is late only when the engine is compiling or others are ahead: show what needs no search.
    const late = setTimeout(async () => {
      const known = await get("analysis", { ...subject(position), time_limit: 0 }, signal).catch(() => null);
      if (!signal.aborted && state.searching === "glance") update({ analysis: known, searching: "waiting" });
    }, 2500 * GLANCE_SECONDS);
    const proven = await deepen(GLANCE_SECONDS).finally(() => clearTimeout(late));
    if (proven || effort === "glance") return;
  }
  update({ searching: "search" });
  while (!(await deepen(SEARCH_SECONDS)) && effort === "long");
}

async function findLine(position, signal) {
  if (state.line?.columns) return;
  update({ line: null });
  try {
    const answer = await ask("line", { ...subject(position), ...within(SEARCH_SECONDS) }, signal);
    update({ line: { columns: answer.columns } });
  } catch (error) {
    if (error.kind !== "not_proven") throw error;
    update({ line: { problem: "not proven in the time allowed" } });
  }
}

async function move(position, level, signal) {
  update({ thinking: true });
  const query = { ...subject(position), ...within(MOVE_SECONDS), level };
  try {
    const [choice] = await Promise.all([ask("move", query, signal), sleep(PAUSE_MS)]);
    signal.throwIfAborted();
    await playChoice(choice, level === state.info.levels.length);
  } finally {
    if (!signal.aborted) wishes.bestMove = "";
  }
}

async function review(signal) {
  const { game, position } = state;
  update({ reviewing: true });
  try {
    const answer = await ask("review", { pos: game, size: position.size }, signal);
    update({ review: answer, retry: null });
  } finally {
    if (!signal.aborted) wishes.review = "";
  }
}
