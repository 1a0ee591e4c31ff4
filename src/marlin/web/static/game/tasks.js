// What can happen to a puzzle or a drill, as actions for `dispatch`. The engine judges every step. What it has still to
// be asked is in the game, as `wanted` and `pending`, so neither a reload nor an outage loses a step.

import { solutionOf } from "../reasons.js";
import { drop, open, restore, showLine, step } from "./actions.js";
import { movesShown, newGame } from "./game.js";

const NO_TASK = {
  wanted: null, // the task to fetch: {route, query}, and in `first` the route that sets the present drill aside
  task: null, // {moves, rules, drill, source, title, goal, token}. The engine records a token once
  steps: [], // the columns played and the hints taken
  pending: null, // the step that waits for its verdict
  verdict: null, // the engine's, on the last step: {moves, state, comment} and, at the end, {solution, mistake, answers}
  problem: "", // why there is no task, or a step was not judged
};

export const practiceGame = ({ rules, level }, wanted = null) => newGame({ rules, level, practice: { ...NO_TASK, wanted } });

export const isOpen = ({ task, verdict }) => task !== null && (verdict?.state ?? "open") === "open";

export const takesStep = (practice) => isOpen(practice) && practice.pending === null && !practice.wanted;

const change = (game, changes) => ({ ...game, practice: { ...game.practice, ...changes } });

/** The board of a task has only the moves that the engine has accepted. */
const withMoves = (game, moves) => ({ ...game, lines: [moves], line: moves, ply: moves.length });

export const want = ({ game }, wanted) => (game.practice.pending === null ? { game: change(game, { wanted }), added: null } : {});

/** What was said of the drills while the task was on its way stays. */
const arrive = (state, game) => ({ ...restore(state, game), added: state.added });

export function setTask(state, task) {
  const game = change(practiceGame({ ...state.game, rules: task.rules }), { task });
  return arrive(state, withMoves(game, task.moves));
}

export const setNoTask = (state, problem) => arrive(state, change(practiceGame(state.game), { problem }));

/** Play a column, or take a "hint". The disc falls at once. */
export function take(state, pending) {
  if (!takesStep(state.game.practice)) return {};
  const { game, notice } = pending === "hint" ? state : drop(state, pending);
  return game ? { game: change(game, { pending, problem: "" }) } : { notice };
}

export function judged({ game }, verdict) {
  const steps = [...game.practice.steps, game.practice.pending];
  return { game: change(withMoves(game, verdict.moves), { steps, pending: null, verdict }) };
}

/** The step is taken back, so that it can be taken again. */
export function notJudged({ game }, problem) {
  const { task, verdict } = game.practice;
  return { game: change(withMoves(game, (verdict ?? task).moves), { pending: null, problem }) };
}

/** Once the task is over, the arrows go through its solution. From a move off its line, they lead to its start. */
export function stepSolution(state, direction) {
  const { game } = state;
  const solution = solutionOf(game);
  if (game.tour) return step(state, direction);
  if (!solution) return {};
  const played = movesShown(game).length - solution.from.length;
  const ply = game.practice.verdict.state === "solved" ? played + direction : Math.max(0, direction);
  return showLine(state, solution, ply);
}

/** The position on the board, as a game with results and variations. */
export function analyse(state) {
  const { rules, level } = state.game;
  return open(state, newGame({ rules, level, moves: movesShown(state.game) }));
}
