// What can happen to the game. Each action takes the state and returns what changes, for `dispatch`.
// Only `open` and `restore` take moves out of the tree, and the game that they replace is kept.

import { isMarlinsDisc, lineOf, movesShown, newGame, plyAfterStep, showing } from "./game.js";
import { columnNames, positionOf } from "./rules.js";
import { childrenOf, lineThrough, promoted, variationOf } from "./tree.js";

export const amend = ({ game }, changes) => ({ game: { ...game, ...changes } });

/** Return to a game of the browser's history. */
export const restore = (state, game) => ({ game, reviewing: "" });

/** Put another game on the board, as a new entry of the browser's history. */
export const open = (state, game) => ({ ...restore(state, game), opened: state.opened + 1 });

export const startAgain = (state, rules = state.game.rules) =>
  open(state, newGame({ rules, side: state.game.side, level: state.game.level }));

export const letMarlinPlay = (state) => amend(state, { live: true, retry: null, explained: 0 });

/** If that gives Marlin the move, it plays from the position on the board. */
export const chooseSide = (state, side) => amend(state, { side, live: true, retry: null, explained: 0 });

/** The user's move. Where the disc is Marlin's, it is taken as a wish to play on. */
export const play = (state, column) => (isMarlinsDisc(state) ? letMarlinPlay(state) : drop(state, column));

export function drop({ game, position }, column, guessed = false) {
  const moves = position.moves + columnNames(position.width)[column - 1];
  try {
    positionOf(moves, game.rules);
  } catch (error) {
    return { notice: { text: error.message } };
  }
  // Playing on from an attempt ends the exercise.
  const retry = game.retry?.number === moves.length ? game.retry : null;
  return { game: showing(game, moves, { live: true, retry, explained: 0, guessed: guessed ? moves : "" }) };
}

/** Show a node, and follow its main continuation from there. */
export const goTo = ({ game }, moves) => ({ game: showing({ ...game, line: lineThrough(game.lines, moves) }, moves) });

export const goToPly = ({ game }, ply) => ({ game: showing(game, game.line.slice(0, ply)) });

export function step({ game }, direction) {
  const ply = plyAfterStep(game, direction);
  const retry = [ply, ply + 1].includes(game.retry?.number) ? game.retry : null;
  return ply === game.ply ? {} : { game: showing(game, game.line.slice(0, ply), { retry }) };
}

/** Show the next alternative to the last move. */
export function nextVariation(state) {
  const moves = movesShown(state.game);
  const siblings = moves ? childrenOf(state.game.lines, moves.slice(0, -1)) : [];
  return siblings.length > 1 ? goTo(state, siblings[(siblings.indexOf(moves) + 1) % siblings.length]) : {};
}

export const promote = (state) => amend(state, { lines: promoted(state.game.lines, state.game.line) });

export function deleteVariation(state) {
  const { game } = state;
  const first = variationOf(game.lines, movesShown(game));
  if (!first) return {};
  const lines = game.lines.filter((line) => !line.startsWith(first));
  const review = game.review?.game.startsWith(first) ? null : game.review;
  return open(state, showing({ ...game, lines, line: lines[0], review }, first.slice(0, -1)));
}

/** Show the reviewed line after so many moves. */
export function goToReviewed({ game }, ply, retry = null) {
  const line = lineThrough(game.lines, game.review.game);
  return { game: showing({ ...game, line }, line.slice(0, ply), { retry, explained: 0 }) };
}

/** Add the line of a reviewed move's reason to the tree, and show it after so many of its moves. */
export function showLine({ game }, number, moves) {
  const line = lineOf(game, game.review.moves.find((move) => move.number === number));
  return { game: showing(showing(game, line), line.slice(0, number - 1 + moves), { explained: number }) };
}

export const tryAgain = (state, number, revealed = false) => goToReviewed(state, number - 1, { number, revealed });
