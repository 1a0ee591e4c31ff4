// The puzzle or drill in hand: its goal, the verdict on each step, and its solution.

import { byId, classes, element, fill, setText } from "../dom.js";
import { alongLine, nodeOf } from "../game/game.js";
import { analyse, isOpen, take, takesStep, want } from "../game/tasks.js";
import { puzzleWanted } from "../practising.js";
import { cellMarks, lineMarks, reasonOf, solutionOf } from "../reasons.js";
import { dispatch, state } from "../store.js";
import { stepButton } from "./line.js";
import { showBoard } from "./stage.js";
import { explanation } from "./terms.js";

export const newPuzzle = () => puzzleWanted("", { motif: byId("motif").value, difficulty: byId("difficulty").value });

function ask(wanted) {
  dispatch(want, wanted);
  showBoard();
}

export const commands = {
  puzzle: () => ask(newPuzzle()),
  drill: () => ask({ route: "drill" }),
  // A drill that is passed over must wait for another day, or it would be the next again.
  next() {
    const { practice } = state.game;
    ask(practice.task?.drill ? { route: "drill", first: isOpen(practice) && "skip" } : newPuzzle());
  },
  remove: () => ask({ route: "drill", first: "remove" }),
  hint: () => dispatch(take, "hint"),
  analyse: () => dispatch(analyse),
};

export const keys = { "?": "hint", n: "next" };

/** What the wrong move allowed, if a wrong move ended the task. */
function mistakeOf({ practice: { verdict } }) {
  return verdict?.mistake ? reasonOf(verdict.mistake, verdict.moves.slice(0, -1), "What your move allowed") : null;
}

/** Once the task is over: the cells of its solution, or where the right move was and what the wrong one allowed. */
export function verdictMarks({ game, position }) {
  const [solution, mistake] = [solutionOf(game), mistakeOf(game)];
  if (!solution) return [];
  const { state, answers = nodeOf(game) === solution.from ? solution.line.slice(0, 1) : [] } = game.practice.verdict;
  if (state === "solved") {
    const onLine = alongLine(solution, game.rules).startsWith(position.moves);
    return onLine ? lineMarks(solution, position.ply - solution.from.length, position).filter((mark) => !mark.step) : [];
  }
  const right = answers.map((column) => ({ column, row: position.discs[column - 1].length + 1, sign: "✓", class: "right" }));
  return [...cellMarks(mistake ?? solution), ...right, ...(mistake ? [{ ...position.last, class: "wrong" }] : [])];
}

function headline({ task, verdict, wanted }) {
  if (wanted) return wanted.route === "drill" ? "Fetching a drill…" : "Finding a puzzle…";
  if (!task) return "Choose a puzzle or a drill";
  return { open: task.goal, solved: "Solved", failed: "Not solved" }[verdict?.state ?? "open"];
}

export function draw({ game }) {
  const { practice } = game;
  const { task, verdict, wanted, problem } = practice;
  const open = isOpen(practice);
  byId("turn-disc").className = classes("chip", !wanted && task?.goal[0].toLowerCase());
  setText("turn", headline(practice));
  setText("outlook", (!wanted && task?.title) || "");

  byId("hint").hidden = !open;
  byId("hint").setAttribute("aria-disabled", !takesStep(practice));
  byId("analyse").hidden = open || !task;
  byId("remove").hidden = !task?.drill;
  setText("next", open ? "Skip" : "Next");
  byId("next").classList.toggle("primary", !open);

  const comment = problem || (verdict?.comment !== "Solved." && verdict?.comment);
  const [solution, mistake] = [solutionOf(game), mistakeOf(game)];
  const button = (reason, text) => reason && !game.tour && stepButton(reason, nodeOf(game), game.rules, text);
  fill(byId("said"), comment && !wanted ? [explanation(comment), button(mistake, "Show why")] : []);
  const title = element("strong", {}, "Solution: ");
  fill(byId("solution"), solution && !wanted ? [explanation(verdict.solution.reason, title), button(solution, "Step through the solution")] : []);
}
