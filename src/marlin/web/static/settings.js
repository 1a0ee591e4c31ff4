// The choices beside the board (sides, level, size, layers, theme), and remembering them between visits.

import { byId, element } from "./dom.js";
import { newGame } from "./game.js";
import { columnNames, state, update } from "./state.js";

const STORE = "marlin.v1";
const root = document.documentElement;

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const option = (value, text = String(value)) => element("option", { value }, text);
const tallest = (width) => Math.floor(state.info.limits.bits / width) - 1;

export function savePreferences() {
  try {
    localStorage.setItem(STORE, JSON.stringify({ level: state.level, layers: state.layers, theme: root.dataset.theme }));
  } catch {
    // Without storage, the choices last until the page is closed.
  }
}

function loadPreferences() {
  try {
    return JSON.parse(localStorage.getItem(STORE)) ?? {};
  } catch {
    return {};
  }
}

export function setUpSettings() {
  const { levels, layouts, limits } = state.info;
  const saved = loadPreferences();
  state.level = levels[saved.level - 1] ? saved.level : Math.ceil(levels.length / 2);
  state.layers = { ...state.layers, ...saved.layers };
  if (saved.theme) root.dataset.theme = saved.theme;

  byId("level").append(...levels.map((name, index) => option(index + 1, `${index + 1} ${name}`)));
  byId("width").append(...range(limits.min_side, limits.max_width).map((width) => option(width)));
  byId("paste-layout").append(...layouts.map((name) => option(name)));

  byId("level").addEventListener("change", (event) => {
    update({ level: Number(event.target.value) });
    savePreferences();
  });
  for (const id of ["width", "height"]) byId(id).addEventListener("change", resize);
  byId("theme").addEventListener("click", switchTheme);
}

function resize() {
  const width = Number(byId("width").value);
  newGame(`${width}x${Math.min(Number(byId("height").value), tallest(width))}`);
}

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  savePreferences();
}

let drawnSize;

export function drawSettings({ position, side, level, layers, info }) {
  document.querySelector(`#sides [value="${side}"]`).checked = true;
  if (byId("level").value !== String(level)) byId("level").value = level;
  for (const button of document.querySelectorAll("[data-layer]")) {
    button.setAttribute("aria-pressed", layers[button.dataset.layer]);
  }
  if (drawnSize === position.size) return;
  drawnSize = position.size;
  byId("height").replaceChildren(...range(info.limits.min_side, tallest(position.width)).map((height) => option(height)));
  byId("width").value = position.width;
  byId("height").value = position.height;
  const names = columnNames(position.width);
  byId("column-keys").textContent = `${names[0]}–${names.at(-1)}`;
}
