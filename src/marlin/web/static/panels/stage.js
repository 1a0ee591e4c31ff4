// The position on the board widget, with its rules, and the buttons that step through the game.

import { createBoard } from "../board.js";
import { byId, setText } from "../dom.js";
import { wantsWhy } from "../engine.js";
import { play, step } from "../game/actions.js";
import { isAnswerHidden, isMarlinsDisc, layersOf, movesShown } from "../game/game.js";
import { columnNames, labelOf, rulesInWords, threatsOf } from "../game/rules.js";
import { stepSolution, take, takesStep } from "../game/tasks.js";
import { cellMarks, lineMarks, stepMarks } from "../reasons.js";
import { dispatch, state } from "../store.js";
import { whyOf } from "./results.js";
import { reasonsInView } from "./review.js";
import { verdictMarks } from "./task.js";

const STEPS = { start: -Infinity, undo: -1, redo: 1, end: Infinity };

const stepping = (state, direction) => (state.game.practice ? stepSolution : step)(state, direction);

export const commands = {
  column: (column) => dispatch(state.game.practice ? take : play, column),
  ...Object.fromEntries(Object.entries(STEPS).map(([name, direction]) => [name, () => dispatch(stepping, direction)])),
};

export const keys = { home: "start", arrowleft: "undo", arrowright: "redo", end: "end" };

/** Only one who plays both sides means two discs by a double click. */
const playsBoth = ({ side, practice, retry }) => side === "both" && !practice && !retry;

const drawBoard = createBoard(byId("board"), (column, again) => (!again || playsBoth(state.game)) && commands.column(column));

/** What was asked for beside the board happens on it, so on a phone it must come into sight. */
export const showBoard = () => byId("stage").scrollIntoView({ block: "nearest" });

export function draw(state) {
  const { game, position, info } = state;
  const { width, height, cylinder, discs, last, winning } = position;
  byId("stage").style.setProperty("--columns", width);
  byId("stage").style.setProperty("--rows", height);
  byId("stage").setAttribute("aria-busy", Boolean(game.practice?.pending ?? game.practice?.wanted));

  const open = game.practice ? takesStep(game.practice) : !position.over && !isMarlinsDisc(state);
  const own = [...winning.map((cell) => ({ ...cell, four: true })), ...(last ? [{ ...last, last: true }] : [])];
  const marks = [...own, ...reasonMarks(state), ...layerMarks(state)];
  drawBoard({ names: columnNames(width), height, wraps: cylinder, discs, ghost: open ? position.player : null, marks });
  setText("rules", rulesInWords(position));
  setText("compiling", info.compiling === game.rules ? `Compiling the engine for ${labelOf(game.rules)}. This is done once.` : "");

  for (const [name, direction] of Object.entries(STEPS)) {
    const after = stepping(state, direction).game ?? game;
    document.querySelector(`.steps [data-do="${name}"]`).setAttribute("aria-disabled", movesShown(after) === position.moves);
  }
}

function reasonMarks(state) {
  const { game, position, why } = state;
  if (game.tour) return lineMarks(game.tour.reason, game.tour.ply, position);
  if (game.practice) return verdictMarks(state);
  return (why && wantsWhy(state) ? [whyOf(state)] : reasonsInView(game)).flatMap(cellMarks);
}

function layerMarks(state) {
  const { game, position, bestLine } = state;
  const { threats, line } = layersOf(state);
  const players = threats ? [..."XO"] : [];
  return [
    ...players.flatMap((player) => threatsOf(position, player).map((cell) => ({ ...cell, threats: [player] }))),
    ...stepMarks((line && !isAnswerHidden(game) && !game.tour && bestLine?.columns) || [], position),
  ];
}
