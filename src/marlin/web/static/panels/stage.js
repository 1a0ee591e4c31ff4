// The game on the board widget, and the buttons that step through it.

import { byId } from "../dom.js";
import { goToPly, letMarlinPlay, play, step } from "../game/actions.js";
import { isAnswerHidden, isMarlinsDisc, isMarlinsTurn, lineOf, moveExplained, plyAfterStep } from "../game/game.js";
import { playerOf, threatsOf } from "../game/rules.js";
import { reasonMarks } from "../reasons.js";
import { createScene } from "../scene.js";
import { dispatch, state, update } from "../store.js";

const drawScene = createScene((column) => dispatch(play, column));

export const commands = {
  start: () => dispatch(goToPly, 0),
  undo: () => dispatch(step, -1),
  redo: () => dispatch(step, 1),
  end: () => dispatch(goToPly, Infinity),
  resume: () => dispatch(letMarlinPlay),
  best: () => (isMarlinsDisc(state) ? dispatch(letMarlinPlay) : update({ wantsBest: true })),
};

export const keys = { home: "start", arrowleft: "undo", arrowright: "redo", end: "end", m: "best" };

export function draw(state) {
  const { game, position } = state;
  const ghost = position.over || isMarlinsDisc(state) ? null : position.player;
  drawScene(position, state.info, ghost, marksOf(state));

  byId("paused").hidden = !isMarlinsDisc(state) || isMarlinsTurn(state) || game.retry !== null;
  const targets = { "to-start": 0, undo: plyAfterStep(game, -1), redo: plyAfterStep(game, 1), "to-end": game.line.length };
  for (const [id, ply] of Object.entries(targets)) byId(id).setAttribute("aria-disabled", ply === game.ply);
}

function marksOf({ game, position, layers, bestLine }) {
  const marks = [];
  const move = !game.retry && moveExplained(game);
  if (move) marks.push(...reasonMarks(move, position, lineOf(game, move) === position.moves));
  for (const player of layers.threats ? "XO" : "") {
    marks.push(...threatsOf(position, player).map((cell) => ({ ...cell, threats: [player] })));
  }
  if (layers.line && !isAnswerHidden(game)) {
    const heights = position.discs.map((stack) => stack.length);
    bestLine?.columns?.forEach((column, index) => {
      marks.push({ column, row: ++heights[column - 1], step: index + 1, stepper: playerOf(position.ply + index + 1) });
    });
  }
  return marks;
}
