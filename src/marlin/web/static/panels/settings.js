// The choices around the board: sides, level, rules, layers and theme.

import { byId, element, setText } from "../dom.js";
import { amend, chooseSide, startAgain } from "../game/actions.js";
import { practiceLink } from "../game/link.js";
import { columnNames, nameRules } from "../game/rules.js";
import { prefer } from "../memory.js";
import { dispatch, state, update } from "../store.js";

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const option = (value, text = String(value)) => element("option", { value }, text);

function choose(changes) {
  update(changes);
  prefer(changes);
}

const toggle = (layer) => () => choose({ layers: { ...state.layers, [layer]: !state.layers[layer] } });

export const commands = {
  results: toggle("results"),
  line: toggle("line"),
  threats: toggle("threats"),
  theme() {
    const dark = state.theme ? state.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    choose({ theme: dark ? "light" : "dark" });
  },
  // Rules are taken only when they are complete: the server compiles for each game that it is asked about.
  resize() {
    const { width, height, connect, cylinder } = state.position;
    byId("width").value = width;
    byId("cylinder").checked = cylinder;
    offerWhatFits(height, connect);
    byId("sizes").showModal();
  },
  close: () => document.querySelector("dialog[open]").close(),
};

export const keys = { s: "results", p: "line", t: "threats" };

export function setUp({ info: { levels, limits } }) {
  byId("level").append(...levels.map((name, index) => option(index + 1, `${index + 1} ${name}`)));
  byId("width").append(...range(limits.min_side, limits.max_width).map((width) => option(width)));

  byId("sides").addEventListener("change", (event) => dispatch(chooseSide, event.target.value));
  byId("level").addEventListener("change", (event) => {
    const level = Number(event.target.value);
    dispatch(amend, { level });
    prefer({ level });
  });
  for (const id of ["width", "cylinder"]) byId(id).addEventListener("change", () => offerWhatFits(chosen("height"), chosen("connect")));
  byId("sizes-form").addEventListener("submit", () => {
    const size = `${chosen("width")}x${chosen("height")}`;
    dispatch(startAgain, nameRules({ size, connect: chosen("connect"), cylinder: byId("cylinder").checked }));
  });
}

const chosen = (id) => Number(byId(id).value);

/** The width limits the height and, on a cylinder, the line, which must not meet itself. */
function offerWhatFits(height, connect) {
  const { bits, min_side, min_connect, max_connect } = state.info.limits;
  offer("height", min_side, Math.floor(bits / chosen("width")) - 1, height);
  offer("connect", min_connect, Math.min(max_connect, byId("cylinder").checked ? chosen("width") : Infinity), connect);
}

function offer(id, least, most, wanted) {
  byId(id).replaceChildren(...range(least, most).map((value) => option(value)));
  byId(id).value = Math.min(wanted, most);
}

let drawnLevel;

export function draw({ game, position, layers, info }) {
  document.querySelector(`#sides [value="${game.side}"]`).checked = true;
  if (drawnLevel !== game.level) byId("level").value = drawnLevel = game.level;
  for (const [layer, shown] of Object.entries(layers)) {
    document.querySelector(`.layers [data-do="${layer}"]`).setAttribute("aria-pressed", shown);
  }
  setText("size", `${position.width} × ${position.height}`);
  byId("practice").href = practiceLink({ game, info });
  const names = columnNames(position.width);
  setText("column-keys", `${names[0]}–${names.at(-1)}`);
}
