// A game: its tree, the place in it, and all else that must survive a reload. It is plain JSON.
// A puzzle or a drill is a game too, with `practice` set: see tasks.js.

import { playedOn, playerOf, positionOf } from "./rules.js";
import { EMPTY, grown, lineThrough } from "./tree.js";

/** A change to the fields below takes a new version, and a step in migrations.js. */
export const VERSION = 4;

export function newGame({ rules, level, side = "both", moves = "", unordered = "", practice = null, date = Date.now() }) {
  return {
    version: VERSION,
    date, // when it began, or null if that is not known
    rules, // their name: see rules.js
    lines: grown(EMPTY, moves),
    line: moves, // the line that Undo and Redo follow
    ply: moves.length, // how much of it is on the board
    side, // who the user plays: "X", "O" or "both"
    level,
    against: "", // the user's side, if the main line was played against Marlin
    asked: {}, // the layers that the user has turned on or off against Marlin
    live: false, // the position was reached by playing, so Marlin answers even where the line goes on
    unordered, // moves that only stand for a pasted board: nobody need have played them in this order
    guessed: "", // the node after a best move that was not proven
    reviews: [], // the engine's reviews, each of one line. The one in view is first
    retry: null, // the mistake being tried again: {number, revealed}
    tour: null, // the reason whose line is on the board, outside the tree: {reason, ply}. See reasons.js
    practice,
  };
}

/** The node of the tree that the user is at. */
export const nodeOf = ({ line, ply }) => line.slice(0, ply);

/** The move string after so many moves of a reason's line. */
export const alongLine = ({ from, line }, rules, plies = line.length) => playedOn(from, line.slice(0, plies), rules);

export const movesShown = (game) => (game.tour ? alongLine(game.tour.reason, game.rules, game.tour.ply) : nodeOf(game));

/** The game with this node on the board, added if it is new. It stays on its line where it can. */
export function showing(game, moves, changes = {}) {
  const lines = grown(game.lines, moves);
  const line = game.line.startsWith(moves) ? game.line : lineThrough(lines, moves);
  const reviews = changes.retry ? game.reviews : nearestFirst(game.reviews, line);
  return { ...game, lines, line, ply: moves.length, reviews, live: false, retry: null, tour: null, ...changes };
}

function sharedPlies(one, other) {
  const differs = [...one].findIndex((name, index) => name !== other[index]);
  return differs < 0 ? one.length : differs;
}

const nearestFirst = (reviews, line) => reviews.toSorted((a, b) => sharedPlies(b.game, line) - sharedPlies(a.game, line));

const isMarlins = ({ side }, ply) => side !== "both" && side !== playerOf(ply + 1);

/** The next disc is Marlin's, so the user may not drop it. A mistake of either side may be tried again. */
export const isMarlinsDisc = ({ game, position }) =>
  !position.over && isMarlins(game, position.ply) && game.retry?.number !== position.ply + 1;

/** Marlin moves by itself, unless the user is only looking back at the game, or along a reason's line. */
export const isMarlinsTurn = ({ game, position }) =>
  isMarlinsDisc({ game, position }) && !game.retry && !game.tour && (game.live || game.ply === game.line.length);

/** Where Undo (-1) or Redo (1) leads. Against Marlin, that is a turn of the user's. */
export function plyAfterStep(game, direction) {
  let ply = game.ply + direction;
  if (isMarlins(game, ply) && !game.retry) ply += direction;
  return ply < 0 ? game.ply : Math.min(ply, game.line.length);
}

/** While a mistake is tried again, nothing may give the answer away. */
export const isAnswerHidden = ({ retry, ply }) => retry !== null && !retry.revealed && ply < retry.number;

/** The game is over and reviewed: what is played from now on is study, and no longer the game. */
export const isStudied = ({ lines: [main], reviews, rules }) => reviews.some(({ game }) => game === main) && positionOf(main, rules).over;

/** What is drawn over the position. Against Marlin, the best move shows only when it is asked for. */
export function layersOf({ game, layers }) {
  if (game.practice) return { results: false, line: false, threats: false };
  return game.side === "both" ? layers : { ...layers, ...(isStudied(game) ? {} : { results: false, line: false }), ...game.asked };
}

/** The review of the move that leads to a node, if it has one. */
export const reviewOf = ({ reviews }, moves) =>
  reviews.find(({ game }) => game.startsWith(moves))?.moves.find(({ number }) => number === moves.length);

/** How many of a line's first moves are in an invented order. */
export const unorderedPlies = ({ unordered }, line) => sharedPlies(unordered, line);
