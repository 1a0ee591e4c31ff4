// Keeping the state. Each game has one entry in the tab's history, which serves a reload and Back. The browser drops
// entries (those ahead, when a game is opened after Back), so games also go to its storage, with the preferences.

import { revived } from "./game/game.js";
import { linkTo } from "./game/link.js";
import { contains } from "./game/tree.js";
import { state, update } from "./store.js";

const PREFERENCES = "marlin.v1";
const GAMES = "marlin.games.v1";
const GAMES_KEPT = 100;

function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function write(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Without storage, things last until the page is closed.
  }
}

/** The layers, the theme, and the level that a newly opened page starts with. */
export const preferences = () => read(PREFERENCES) ?? {};

export const prefer = (changes) => write(PREFERENCES, { ...preferences(), ...changes });

export function keptGames() {
  const stored = read(GAMES);
  return Array.isArray(stored) ? stored.flatMap((game) => (game?.version && revived(game)) || []) : state.kept;
}

export const hasAllMovesOf = (game, other) => game.rules === other.rules && contains(game.lines, other.lines);

let last = { game: null, opened: 0 };

/** Save the game if it has changed. */
export function remember({ game, opened }) {
  const before = last;
  if (game === before.game) return;
  last = { game, opened };
  writeHistory(opened !== before.opened && before.game?.lines[0] ? "pushState" : "replaceState");
  if (game.lines[0] && ["lines", "side", "level"].some((field) => game[field] !== before.game?.[field])) keep(game);
}

/** A tree only grows, so a game takes the place of its own earlier forms. Two tabs can never overwrite each other. */
function keep(game) {
  const others = keptGames().filter((other) => !hasAllMovesOf(game, other));
  const kept = [{ ...game, review: null, retry: null }, ...others].slice(0, GAMES_KEPT);
  write(GAMES, kept);
  update({ kept });
}

let rewrite;

export function writeHistory(method = "replaceState") {
  clearTimeout(rewrite);
  const link = linkTo(state);
  try {
    history[method](state.game, "", link);
  } catch {
    // Browsers limit how often the address may change. Some throw, and others ignore the call.
  }
  if (location.href !== link) rewrite = setTimeout(writeHistory, 1000);
}
