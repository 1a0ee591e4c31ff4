// What the user can do to the game. The server checks every position before the page shows it.

import { get, post } from "./api.js";
import { columnNames, isMarlinsTurn, notify, playerOf, state, update } from "./state.js";

let lastAction = Promise.resolve();

/** Actions run one after another, so that fast typing loses no move. */
function inTurn(action) {
  const result = lastAction.then(action);
  lastAction = result.catch(() => {});
  return result;
}

const action = (steps) => (...values) => inTurn(() => steps(...values)).catch((error) => notify(error.message));

const moveName = (column) => columnNames(state.position.width)[column - 1];

/** The address that shares a position. */
export function linkTo({ moves, size }, base = location.pathname) {
  const url = new URL(base, location.href);
  url.searchParams.set("pos", moves);
  if (size !== "7x6" || size !== state.info.size) url.searchParams.set("size", size);
  return url.href;
}

/** Show a position of `game`. A game that is replaced stays in the browser's history, so Back returns to it. */
function present(position, game, changes = {}) {
  const same = position.size === state.position?.size;
  const replaced = state.game !== "" && !(same && game.startsWith(state.game));
  const review = same ? state.review : null;
  const fresh = same && position.moves === state.position.moves ? {} : { analysis: null, line: null };
  update({ position, game, review, ...fresh, ...changes });
  try {
    const saved = { game, ply: position.ply, size: position.size, side: state.side };
    history[replaced ? "pushState" : "replaceState"](saved, "", linkTo(position));
  } catch {
    // Safari limits how often the address may change. The next move brings it up to date.
  }
}

async function show(game, ply, changes = {}, size = state.position.size) {
  present(await get("position", { pos: game.slice(0, ply), size }), game, changes);
}

async function extend(column, changes = {}) {
  const moves = state.position.moves + moveName(column);
  const keep = state.game.startsWith(moves) && (state.side === "both" || state.retry);
  await show(keep ? state.game : moves, moves.length, changes);
}

export const play = action(async (column) => {
  if (!isMarlinsTurn(state)) await extend(column, attemptChanges(state.position.ply));
});

/** Playing on from an attempt ends the exercise. */
const attemptChanges = (ply) => (state.retry?.move.number === ply + 1 ? {} : { retry: null });

/** Play the engine's choice, unless the board has changed since it was asked. */
export const playChoice = action(async (choice, perfect) => {
  const { moves, size, ply } = state.position;
  if (choice.moves !== moves || choice.size !== size) return;
  const guessed = perfect && !choice.proven ? moves + moveName(choice.column) : "";
  await extend(choice.column, { guessed, ...attemptChanges(ply) });
});

export const goTo = action((ply) => show(state.game, Math.min(ply, state.game.length), { retry: null }));

/** Undo or redo. Against Marlin, a step goes to the user's turn. */
export const step = action(async (direction) => {
  let ply = state.position.ply + direction;
  if (state.side !== "both" && playerOf(ply + 1) !== state.side && !state.retry) ply += direction;
  ply = Math.max(0, Math.min(ply, state.game.length));
  await show(state.game, ply, attemptChanges(ply));
});

export const newGame = action((size) => show("", 0, { review: null, retry: null }, size));

/** If that gives Marlin the move, it plays from the position on the board. */
export const chooseSide = action(async (side) => {
  const { position, game } = state;
  const marlinMoves = side !== "both" && side !== position.player;
  present(position, marlinMoves ? position.moves : game, { side, retry: null });
});

// The server's messages name the options of the command line. The page has a control for each.
const CONTROLS = { layout: "Array layout", first: "First player", "zero-based": "Columns count from 0", size: "Board" };
const reworded = (text) =>
  text.replaceAll("give --", "use --").replace(/--(layout|first|zero-based|size)\b/g, (_, name) => `“${CONTROLS[name]}”`);

async function read(notation, changes) {
  const { position, assumptions, recovered } = await post("parse", notation).catch((error) => {
    throw new Error(reworded(error.message));
  });
  present(position, position.moves, { review: null, retry: null, ...changes });
  const notes = assumptions.map((text) => `${reworded(text)}.`);
  if (recovered && position.ply > 2) notes.push("A board does not show its move order: this is one that reaches it.");
  notify(notes.join(" "));
}

/** Load text in any notation. If the server refuses it, this rejects and nothing changes. */
export function load(text, options = {}) {
  return inTurn(() => read({ text, default_size: state.position?.size, ...options }, { side: "both" }));
}

/** Show what the address names. On reload and Back, the history also has the moves still to come. */
export const followAddress = action(async () => {
  const saved = history.state;
  const query = new URLSearchParams(location.search);
  const size = query.get("size");
  state.game = "";
  const cleared = { side: saved?.side ?? "both", review: null, retry: null };
  if (saved) return show(saved.game, saved.ply, cleared, saved.size);
  try {
    await read({ text: query.get("pos") ?? query.get("moves") ?? "", size }, cleared);
  } catch (error) {
    await show("", 0, cleared, state.info.size);
    notify(`This link could not be opened: ${error.message}`);
  }
});

export const goToReviewed = action((ply) => show(state.review.game, ply, { retry: null }));

export const tryAgain = action((move) => show(state.review.game, move.number - 1, { retry: { move, revealed: false } }));

export const revealAnswer = action(() => {
  const { move } = state.retry;
  const layers = { ...state.layers, results: true };
  return show(state.review.game, move.number - 1, { retry: { move, revealed: true }, layers });
});
