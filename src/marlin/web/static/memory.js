// Keeping the state. Each game has one entry in the tab's history, which serves a reload and Back. The browser drops
// entries (those ahead, when a game is opened after Back), so games also go to its storage, with the preferences.
// It also empties an entry whose page fails to load, so the tab's own storage has a copy of the latest ones.

import { linkTo } from "./game/link.js";
import { revived } from "./game/migrations.js";
import { contains } from "./game/tree.js";
import { state, update } from "./store.js";

const PREFERENCES = "marlin.v1";
const GAMES = "marlin.games.v1";
const GAMES_KEPT = 100;
const ENTRIES = "marlin.entries.v1";
const ENTRIES_KEPT = 20;

function read(key, storage = "localStorage") {
  try {
    return JSON.parse(window[storage].getItem(key));
  } catch {
    return null;
  }
}

function write(key, value, storage = "localStorage") {
  try {
    window[storage].setItem(key, JSON.stringify(value));
  } catch {
    // Without storage, things last until the page is closed.
  }
}

/** The layers, the theme, and the level that a newly opened page starts with. */
export const preferences = () => read(PREFERENCES) ?? {};

export const prefer = (changes) => write(PREFERENCES, { ...preferences(), ...changes });

/** Change what is both in the state and a preference. */
export function choose(changes) {
  update(changes);
  prefer(changes);
}

function storedGames() {
  const stored = read(GAMES);
  return Array.isArray(stored) ? stored : state.kept;
}

export const keptGames = () => storedGames().flatMap((game) => revived(game) ?? []);

export const hasAllMovesOf = (game, other) => game.rules === other.rules && contains(game.lines, other.lines);

/** The copies of the history's entries, {link, game}, the latest first. */
let entries = read(ENTRIES, "sessionStorage") ?? [];

/** The game of the history's current entry, if it has one. */
export const gameOfEntry = (level) => revived(history.state ?? entries.find(({ link }) => link === location.href)?.game, level);

/** What was last on the board in this tab: in practice, or else in play. */
export const lastGame = (practice) => revived(entries.find(({ game }) => Boolean(game.practice) === practice)?.game);

let last = { game: null, opened: 0 };

/** Save the game if it has changed. */
export function remember({ game, opened }) {
  const before = last;
  if (game === before.game) return;
  last = { game, opened };
  const worthKeeping = before.game && (before.game.lines[0] || before.game.practice || game.practice);
  writeHistory(opened !== before.opened && worthKeeping ? "pushState" : "replaceState");
  const changed = ["lines", "side", "level"].some((field) => game[field] !== before.game?.[field]);
  if (changed && game.lines[0] && !game.practice) keep(game);
}

/**
 * A tree only grows, so a game takes the place of its own earlier forms. Two tabs can never overwrite each other.
 * What this release cannot read is left as it is.
 */
function keep(game) {
  const stored = storedGames().map((saved) => ({ saved, read: revived(saved) }));
  const [earlier, others] = [true, false].map((held) => stored.filter(({ read }) => Boolean(read && hasAllMovesOf(game, read)) === held));
  // A game that is opened again, as from its link, is still the one that was played.
  const same = earlier.find(({ read }) => read.lines[0] === game.lines[0])?.read;
  const played = same && !game.against ? { date: same.date, against: same.against } : {};
  const own = { ...game, ...played, reviews: [], retry: null, tour: null };
  const kept = [{ saved: own, read: own }, ...others].slice(0, GAMES_KEPT);
  write(GAMES, kept.map(({ saved }) => saved));
  update({ kept: kept.flatMap(({ read }) => read ?? []) });
}

let rewrite;

export function writeHistory(method = "replaceState") {
  clearTimeout(rewrite);
  const link = linkTo(state);
  const stale = [link, method === "replaceState" && location.href];
  entries = [{ link, game: state.game }, ...entries.filter((entry) => !stale.includes(entry.link))].slice(0, ENTRIES_KEPT);
  write(ENTRIES, entries, "sessionStorage");
  try {
    history[method](state.game, "", link);
  } catch {
    // Browsers limit how often the address may change. Some throw, and others ignore the call.
  }
  if (location.href !== link) rewrite = setTimeout(writeHistory, 1000);
}
