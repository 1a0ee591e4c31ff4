// What can happen to the game. Each action takes the state and returns what changes, for `dispatch`.
// Only `open` and `restore` take moves out of the tree, and the game that they replace is kept.

import { isMarlinsDisc, isStudied, movesShown, newGame, nodeOf, plyAfterStep, showing } from "./game.js";
import { playedOn, positionOf } from "./rules.js";
import { childrenOf, lineThrough, promoted, variationOf } from "./tree.js";

export const amend = ({ game }, changes) => ({ game: { ...game, ...changes } });

/** Return to a game of the browser's history. Nothing that was said of another game stays on the screen. */
export const restore = (state, game) => ({ game, reviewing: "", notice: null, added: null });

/** Put another game on the board, as a new entry of the browser's history. */
export const open = (state, game) => ({ ...restore(state, game), opened: state.opened + 1 });

export const startAgain = (state, rules = state.game.rules) =>
  open(state, newGame({ rules, side: state.game.side, level: state.game.level }));

export const letMarlinPlay = ({ game }) => ({ game: showing(game, movesShown(game), { live: true }) });

/** If that gives Marlin the move, it plays from the game's position. */
export const chooseSide = (state, side) => amend(state, { side, live: true, retry: null, tour: null });

/** The user's move. Where the disc is Marlin's, it is taken as a wish to play on. */
export const play = (state, column) => (isMarlinsDisc(state) ? letMarlinPlay(state) : drop(state, column));

export function drop({ game, position }, column, guessed = false) {
  const moves = playedOn(position.moves, [column], game.rules);
  try {
    positionOf(moves, game.rules);
  } catch (error) {
    return { notice: { text: error.message } };
  }
  // Playing on from an attempt ends the exercise.
  const retry = game.retry?.number === moves.length ? game.retry : null;
  const next = showing(game, moves, { live: true, retry, guessed: guessed ? moves : "" });
  const against = game.side === "both" || retry || game.tour ? "" : game.side;
  if (next.lines[0] !== game.lines[0]) return { game: { ...next, against } };
  return { game: against && replacesMainLine(game, moves) ? { ...next, against, lines: promoted(next.lines, next.line) } : next };
}

/** Against Marlin the game is what is being played: after a take-back, or once it outgrows an unfinished main line. */
function replacesMainLine(game, moves) {
  const [main] = game.lines;
  if (main.startsWith(moves) || isStudied(game)) return false;
  return (game.against !== "" && game.line === main) || (moves.length > main.length && !positionOf(main, game.rules).over);
}

/** Show a node, and follow its main continuation from there. */
export const goTo = ({ game }, moves) => ({ game: showing({ ...game, line: lineThrough(game.lines, moves) }, moves) });

/** Put a reason's line on the board, after so many of its moves. It is no part of the tree until a move is played on it. */
export const showLine = (state, reason, ply) => amend(state, { tour: { reason, ply: Math.max(0, Math.min(ply, reason.line.length)) } });

export const leaveLine = (state) => amend(state, { tour: null });

/** Undo (-1), Redo (1), or either to the end (∓Infinity). */
export function step(state, direction) {
  const { game } = state;
  if (game.tour) return showLine(state, game.tour.reason, game.tour.ply + direction);
  if (!Number.isFinite(direction)) return { game: showing(game, direction < 0 ? "" : game.line) };
  const ply = plyAfterStep(game, direction);
  const retry = [ply, ply + 1].includes(game.retry?.number) ? game.retry : null;
  return ply === game.ply ? {} : { game: showing(game, game.line.slice(0, ply), { retry }) };
}

/** Show the next alternative to the last move. */
export function nextVariation(state) {
  const moves = nodeOf(state.game);
  const siblings = moves ? childrenOf(state.game.lines, moves.slice(0, -1)) : [];
  return siblings.length > 1 ? goTo(state, siblings[(siblings.indexOf(moves) + 1) % siblings.length]) : {};
}

export const promote = (state) => amend(state, { lines: promoted(state.game.lines, state.game.line), against: "" });

export function deleteVariation(state) {
  const { game } = state;
  const first = variationOf(game.lines, nodeOf(game));
  if (!first) return {};
  const lines = game.lines.filter((line) => !line.startsWith(first));
  const reviews = game.reviews.filter((review) => !review.game.startsWith(first));
  return open(state, showing({ ...game, lines, line: lines[0], reviews }, first.slice(0, -1)));
}

/** A review joins those of the other lines. It replaces one of the same line, and one that it goes beyond with nothing unproven. */
export function addReview(state, review) {
  const replaced = (old) => old.game === review.game || (review.proven && review.game.startsWith(old.game));
  const reviews = [review, ...state.game.reviews.filter((old) => !replaced(old))];
  return { ...amend(state, { reviews, retry: null }), reviewing: "" };
}

/** Show the line of the review in view, after so many moves. */
export function goToReviewed({ game }, ply, retry = null) {
  const line = lineThrough(game.lines, game.reviews[0].game);
  return { game: showing({ ...game, line }, line.slice(0, ply), { retry, reviews: game.reviews }) };
}

export const tryAgain = (state, number, revealed = false) => goToReviewed(state, number - 1, { number, revealed });
