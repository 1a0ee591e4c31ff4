// The jobs of practice: fetching a task, judging a step, and the totals.

import { get, post, sleep } from "./connection.js";
import { PAUSE_MS } from "./engine.js";
import { fieldsOf } from "./game/rules.js";
import { judged, notJudged, setNoTask, setTask } from "./game/tasks.js";
import { dispatch, state, update } from "./store.js";

const randomNumber = () => Math.floor(Math.random() * 2 ** 48);

/** The puzzle of a position, or else a new one, of the motif and difficulty wished for. */
export function puzzleWanted(pos = "", wishes = {}) {
  const query = Object.fromEntries(Object.entries({ pos, ...wishes }).filter(([, value]) => value));
  return { route: "puzzle", query: { ...query, seed: randomNumber() } };
}

export const progressChanged = () => update({ recorded: state.recorded + 1 });

/** A refusal that asking again would not mend goes to `action`. The others are left to the job, which asks again. */
const refusedTo = (action) => (error) => {
  if (!error.kind || ["offline", "busy"].includes(error.kind)) throw error;
  dispatch(action, error.message);
};

const task = {
  key: ({ game }) => game.practice?.wanted && JSON.stringify([game.rules, game.practice.wanted]),
  run: (signal) => fetchTask(signal).catch(refusedTo(setNoTask)),
};

async function fetchTask(signal) {
  const { rules, practice } = state.game;
  const { route, query, first } = practice.wanted;
  if (first) await post(`practice/${first}`, { moves: practice.task.moves, rules }, signal);
  const { task } = await get(`practice/${route}`, query ? { ...fieldsOf(rules), ...query } : {}, signal);
  if (task) dispatch(setTask, { ...task, token: String(randomNumber()) });
  else dispatch(setNoTask, "No drill is due.");
  progressChanged();
}

const attempt = {
  key: ({ game: { practice } }) => practice?.pending && JSON.stringify([practice.task.token, practice.steps, practice.pending]),
  run: (signal) => judge(signal).catch(refusedTo(notJudged)),
};

async function judge(signal) {
  const { task, steps, pending } = state.game.practice;
  const { moves, rules, drill, token } = task;
  const asked = post("practice/attempt", { moves, rules, drill, token, steps: [...steps, pending] }, signal);
  const [verdict] = await Promise.all([asked, sleep(pending === "hint" ? 0 : PAUSE_MS)]);
  signal.throwIfAborted();
  dispatch(judged, verdict);
  if (verdict.state !== "open") progressChanged();
}

const totals = {
  key: ({ game, recorded }) => game.practice && `after ${recorded}`,
  run: async (signal) => update(await get("practice/totals", {}, signal)),
};

export const jobs = { task, attempt, totals };
