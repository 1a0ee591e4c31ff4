// The choices of play: sides, level and layers, and having Marlin move.

import { byId, element } from "../dom.js";
import { amend, chooseSide, letMarlinPlay } from "../game/actions.js";
import { isMarlinsDisc, isMarlinsTurn, layersOf } from "../game/game.js";
import { choose, prefer } from "../memory.js";
import { dispatch, state, update } from "../store.js";

const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** Against Marlin, what gives the best move away is asked for in each game. */
const toggle = (layer) => () => {
  const { game, layers } = state;
  const change = { [layer]: !layersOf(state)[layer] };
  if (game.side === "both" || layer === "threats") choose({ layers: { ...layers, ...change } });
  else dispatch(amend, { asked: { ...game.asked, ...change } });
};

export const commands = {
  results: toggle("results"),
  line: toggle("line"),
  threats: toggle("threats"),
  resume: () => dispatch(letMarlinPlay),
  best: () => (isMarlinsDisc(state) ? dispatch(letMarlinPlay) : update({ wantsBest: true })),
};

export const keys = { s: "results", p: "line", t: "threats", m: "best" };

export function setUp({ info: { levels } }) {
  byId("level").append(...levels.map((name, index) => element("option", { value: index + 1 }, `${index + 1} ${name}`)));
  byId("level").addEventListener("change", (event) => {
    const level = Number(event.target.value);
    dispatch(amend, { level });
    prefer({ level });
  });
  byId("sides").addEventListener("change", (event) => dispatch(chooseSide, event.target.value));
  byId("sides").addEventListener("keydown", chooseByKey);
}

/** Choosing a side can make Marlin move, so the arrows only move the focus. Space or Enter chooses. */
function chooseByKey(event) {
  const radios = [...byId("sides").elements];
  if (event.key === "Enter") event.target.click();
  if (!Object.hasOwn(ARROWS, event.key) || event.altKey) return;
  event.preventDefault();
  radios.at((radios.indexOf(event.target) + ARROWS[event.key]) % radios.length).focus();
}

let drawnLevel;

export function draw(state) {
  const { game } = state;
  document.querySelector(`#sides [value="${game.side}"]`).checked = true;
  if (drawnLevel !== game.level) byId("level").value = drawnLevel = game.level;
  for (const [layer, shown] of Object.entries(layersOf(state))) {
    document.querySelector(`.layers [data-do="${layer}"]`).setAttribute("aria-pressed", shown);
  }
  byId("paused").hidden = !isMarlinsDisc(state) || isMarlinsTurn(state) || game.retry !== null || game.tour !== null;
}
