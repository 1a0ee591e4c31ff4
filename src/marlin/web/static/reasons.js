// A reason on the board: the moves of its line, and the cells and pairs that it speaks of.

import { playerOf, squareName, threatsOf } from "./game/rules.js";

const PAIR_LETTERS = "pqrstuvwyzmn";
const MOVES_AHEAD = 6; // More numbers than this hide the cells that the line is about.

const cellOf = (name) => ({ column: name.charCodeAt(0) - 96, row: Number(name.slice(1)) });

/**
 * What the board shows of a reason in the engine's JSON, whose line starts after the moves `from`. Where no motif holds
 * yet, that is where best play leads, and `ahead` is true. `player` is whose cells they are, if that is known.
 */
export function reasonOf(given, from, title, player = null) {
  const { line, cells = [], pairs = [], held = [] } = given.leads_to ?? given;
  return { title, from, line, cells, pairs, held, ahead: Boolean(given.leads_to), player: given.leads_to?.player ?? player };
}

/** The reasons for the verdict on one of these moves. A win turned into a loss has two. */
export function reasonsFor(move, moves) {
  const { number, missed, allowed } = move;
  const from = moves.slice(0, number - 1);
  if (!missed || !allowed) return [reasonOf(move, from, `The line of move ${number}`)];
  return [
    reasonOf(missed, from, `What move ${number} missed`, playerOf(number)),
    reasonOf(allowed, from, `What move ${number} allowed`, playerOf(number + 1)),
  ];
}

export function solutionOf({ practice: { task, verdict } }) {
  return verdict?.solution ? reasonOf(verdict.solution, task.moves, "The solution") : null;
}

export const hasPairing = ({ pairs, held }) => pairs.length + held.length > 0;

/** Marks for the board widget: a reason's cells by name. */
export const cellMarks = ({ cells, ahead, player }) => cells.map((label) => ({ ...cellOf(label), label, ring: { ahead, player } }));

/** Marks that number the moves to come. */
export function stepMarks(columns, position, first = 1) {
  const heights = position.discs.map((stack) => stack.length);
  return columns.map((column, index) => ({ column, row: ++heights[column - 1], step: first + index, stepper: playerOf(position.ply + index + 1) }));
}

/** The marks after so many moves of a reason's line. A pairing holds only at its end, so it is drawn only there. */
export function lineMarks(reason, ply, position) {
  const { line, cells, pairs, held } = reason;
  if (ply < line.length || !hasPairing(reason)) return [...stepMarks(line.slice(ply, ply + MOVES_AHEAD), position, ply + 1), ...cellMarks(reason)];
  const own = [...held, ...[..."XO"].flatMap((player) => threatsOf(position, player)).map(squareName)];
  const letterOf = (index) => PAIR_LETTERS[index % PAIR_LETTERS.length];
  return [
    ...pairs.flatMap((pair, index) => pair.map((name) => ({ ...cellOf(name), sign: letterOf(index) }))),
    ...held.map((name) => ({ ...cellOf(name), sign: "+" })),
    // An attack's other cells belong to other defences.
    ...cellMarks({ ...reason, cells: reason.ahead ? cells : cells.filter((name) => own.includes(name)) }),
  ];
}
