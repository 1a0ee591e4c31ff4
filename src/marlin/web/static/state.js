// Everything that the page shows. It changes only through `update`, which redraws.

export const state = {
  info: null, // the server's levels, layouts and limits
  game: "", // the whole line of moves; the board shows its first `position.ply`
  position: null, // the server's facts about the position on the board
  analysis: null, // the result of each column, as far as it is proven
  searching: "", // what the analysis is waiting for, if anything
  line: null, // the best line, {columns}, or why there is none, {problem}
  side: "both", // who the user plays: "X", "O" or "both"
  level: 1,
  thinking: false, // Marlin is choosing a move
  guessed: "", // the game as it stood after a best move that was not proven
  layers: { results: true, line: false, threats: false },
  review: null, // the server's review of a game, which need not be the one on the board
  reviewing: false,
  retry: null, // the mistake being tried again: {move, revealed}
  notice: "",
};

const listeners = [];

export const onChange = (listener) => listeners.push(listener);

export function update(changes) {
  Object.assign(state, changes);
  for (const listener of listeners) listener(state);
}

let noticeTimer;

/** Show a message for a few seconds. */
export function notify(notice) {
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => update({ notice: "" }), 4000 + 50 * notice.length);
  update({ notice });
}

/** The character for each column in a move string. */
export const columnNames = (width) => (width > 9 ? "abcdefghijkl" : "123456789").slice(0, width);

/** A cell as reviews name it, such as "d4". */
export const squareName = ({ column, row }) => String.fromCharCode(96 + column) + row;

/** Who makes the move with this number, counted from 1. */
export const playerOf = (number) => (number % 2 ? "X" : "O");

export const isMarlinsTurn = ({ side, position, game, retry }) =>
  side !== "both" && side !== position.player && position.ply === game.length && !position.is_over && !retry;

/** While a mistake is tried again, nothing may give the answer away. */
export const isAnswerHidden = ({ retry, position }) =>
  retry !== null && !retry.revealed && position.ply < retry.move.number;

/** The review of move `number`, if the game on the board is the reviewed one up to there. */
export function reviewOf({ review, game }, number) {
  return review && game.slice(0, number) === review.game.slice(0, number) ? review.moves[number - 1] : undefined;
}
