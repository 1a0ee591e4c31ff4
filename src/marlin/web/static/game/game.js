// A game: its tree, the place in it, and all else that must survive a reload. It is plain JSON.

import { endOfLine } from "../reasons.js";
import { playerOf, positionOf } from "./rules.js";
import { EMPTY, grown, lineThrough } from "./tree.js";

const VERSION = 3;

export function newGame({ rules, level, side = "both", moves = "", unordered = "" }) {
  return {
    version: VERSION,
    rules, // their name: see rules.js
    lines: grown(EMPTY, moves),
    line: moves, // the line that Undo and Redo follow
    ply: moves.length, // how much of it is on the board
    side, // who the user plays: "X", "O" or "both"
    level,
    live: false, // the position was reached by playing, so Marlin answers even where the line goes on
    unordered, // moves that only stand for a pasted board: nobody need have played them in this order
    guessed: "", // the node after a best move that was not proven
    review: null, // the server's review of one line
    retry: null, // the mistake being tried again: {number, revealed}
    explained: 0, // the number of the reviewed move whose line is being stepped through
  };
}

/**
 * A stored game, or null if it is not one. Versions 1 and 2 have a `size`, which names the standard game's rules.
 * Version 1 has no number, and one line, named `game`.
 */
export function revived(saved, level) {
  try {
    const { size, ...rest } = saved;
    let game = saved;
    if (!saved.version) game = { ...newGame({ ...rest, rules: size, level, moves: saved.game }), ply: saved.ply };
    if (saved.version === 2) game = { ...rest, rules: size, version: VERSION };
    for (const line of game.lines) positionOf(line, game.rules);
    return game.version === VERSION ? game : null;
  } catch {
    return null;
  }
}

export const movesShown = ({ line, ply }) => line.slice(0, ply);

/** The game with this node on the board, added if it is new. It stays on its line where it can. */
export function showing(game, moves, changes = {}) {
  const lines = grown(game.lines, moves);
  const line = game.line.startsWith(moves) ? game.line : lineThrough(lines, moves);
  return { ...game, lines, line, ply: moves.length, live: false, retry: null, ...changes };
}

const isMarlins = ({ side }, ply) => side !== "both" && side !== playerOf(ply + 1);

/** The next disc is Marlin's, so the user may not drop it. A mistake of either side may be tried again. */
export const isMarlinsDisc = ({ game, position }) =>
  !position.over && isMarlins(game, game.ply) && game.retry?.number !== game.ply + 1;

/** Marlin moves by itself, unless the user is only looking back at the game. */
export const isMarlinsTurn = ({ game, position }) =>
  isMarlinsDisc({ game, position }) && !game.retry && (game.live || (game.ply === game.line.length && !game.explained));

/** Where Undo (-1) or Redo (1) leads. Against Marlin, that is a turn of the user's, except on a reason's line. */
export function plyAfterStep(game, direction) {
  let ply = game.ply + direction;
  if (isMarlins(game, ply) && !game.retry && !game.explained) ply += direction;
  return ply < 0 ? game.ply : Math.min(ply, game.line.length);
}

/** While a mistake is tried again, nothing may give the answer away. */
export const isAnswerHidden = ({ retry, ply }) => retry !== null && !retry.revealed && ply < retry.number;

/** The review of the move that leads to a node, if it has one. */
export const reviewOf = ({ review }, moves) =>
  review?.game.startsWith(moves) ? review.moves.find((move) => move.number === moves.length) : undefined;

/** The move string at the end of a reviewed move's line. */
export const lineOf = ({ review, rules }, move) => endOfLine(review.game.slice(0, move.number - 1), move, parseInt(rules));

/** The reviewed move that the board is about: the one whose line it shows, or else the last one played. */
export function moveExplained(game) {
  const move = game.review?.moves.find(({ number }) => number === game.explained);
  const onLine = move && game.ply >= move.number && lineOf(game, move).startsWith(movesShown(game));
  return onLine ? move : reviewOf(game, movesShown(game));
}

/** How many of a line's first moves are in an invented order. */
export function unorderedPlies({ unordered }, line) {
  const differs = [...unordered].findIndex((name, index) => name !== line[index]);
  return differs < 0 ? unordered.length : differs;
}
