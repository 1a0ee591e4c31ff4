// The one owner of the page's state. The state is frozen: `dispatch` alone replaces it, and tells every listener.

import { movesShown } from "./game/game.js";
import { positionOf } from "./game/rules.js";

/** What holds for one position only, as it stands when another comes on the board. */
const FRESH = {
  analysis: null, // the result of each column, as far as it is proven
  effort: "usual", // how long to search for that: "usual", "long" or "none"
  why: null, // why the best move is best
  bestLine: null, // {columns}, or why there is none, {problem}
  wantsBest: false, // the user has asked for the best move
  notice: null, // {text}, shown for a few seconds
};

export let state = frozen({
  info: null, // the engine's rules, levels, layouts and limits, and what it is compiling
  online: true,
  loading: null, // {loaded, total} in bytes, while the engine is fetched into the browser
  fault: null, // why the engine cannot run in this browser
  jobs: {}, // the work under way, by name: {stage, trouble}
  game: null, // see game/game.js
  opened: 0, // how many games have replaced another
  position: null, // follows from the game
  ...FRESH,
  reviewing: "", // the line whose review is wanted
  kept: [], // the games in the browser's storage, newest first
  layers: { results: true, line: false, threats: false },
  theme: "",
  doubt: null, // a text with several readings, of which the user is to choose: {notation, text, choices}
  totals: undefined, // the progress in practice, once it is known. Null for a visitor, who has none
  recorded: 0, // how often the progress has changed
  added: null, // what came of the last change to the drills: {text, choices}
});

const listeners = [];

export const onChange = (listener) => listeners.push(listener);

/** Apply an action: a function from the state, and any further values, to the fields that change. */
export function dispatch(action, ...values) {
  const next = { ...state, ...action(state, ...values) };
  const { game, position } = next;
  if (game && (movesShown(game) !== position?.moves || game.rules !== position.rules)) {
    Object.assign(next, FRESH, { position: positionOf(movesShown(game), game.rules) });
  }
  state = frozen(next);
  for (const listener of listeners) listener(state);
}

export const update = (changes) => dispatch(() => changes);

export const notify = (text) => update({ notice: { text } });

function frozen(value) {
  if (!Object.isFrozen(value)) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}
