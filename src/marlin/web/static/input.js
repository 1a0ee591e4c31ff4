// Clicks, keys and the clipboard, turned into actions.

import { byId } from "./dom.js";
import { playBestMove, searchLonger, stopSearch, toggleReview } from "./engine.js";
import * as game from "./game.js";
import { savePreferences } from "./settings.js";
import { columnNames, state, update } from "./state.js";

const SHORTCUTS = {
  arrowleft: () => game.step(-1),
  arrowright: () => game.step(1),
  home: () => game.goTo(0),
  end: () => game.goTo(Infinity),
  m: playBestMove,
  n: () => game.newGame(),
  p: () => toggleLayer("line"),
  r: toggleReview,
  s: () => toggleLayer("results"),
  t: () => toggleLayer("threats"),
};

const BUTTONS = {
  "new-game": SHORTCUTS.n,
  "to-start": SHORTCUTS.home,
  undo: SHORTCUTS.arrowleft,
  redo: SHORTCUTS.arrowright,
  "to-end": SHORTCUTS.end,
  "review-game": toggleReview,
  "search-more": searchLonger,
  "search-stop": stopSearch,
  "retry-again": () => game.tryAgain(state.retry.move),
  "retry-reveal": game.revealAnswer,
  "retry-leave": () => game.goToReviewed(state.retry.move.number),
  "open-paste": () => openPaste("", ""),
  share,
};

// For the buttons that are drawn from the state, by their data attribute.
const DRAWN_BUTTONS = {
  column: (column) => game.play(Number(column)),
  ply: (ply) => game.goTo(Number(ply)),
  reviewed: (ply) => game.goToReviewed(Number(ply)),
  retry: tryAgain,
  layer: toggleLayer,
  close: () => document.querySelector("dialog[open]").close(),
};

export function listen() {
  document.addEventListener("click", onClick);
  document.addEventListener("keydown", onKey);
  document.addEventListener("paste", onPaste);
  window.addEventListener("popstate", game.followAddress);
  byId("sides").addEventListener("change", (event) => game.chooseSide(event.target.value));
  byId("paste-form").addEventListener("submit", submitPaste);
}

function onClick(event) {
  const button = event.target.closest("button");
  if (!button) return;
  // A column that cannot be played still asks, so that the user is told why.
  if (button.getAttribute("aria-disabled") === "true" && !button.dataset.column) return;
  BUTTONS[button.id]?.();
  for (const [name, value] of Object.entries(button.dataset)) DRAWN_BUTTONS[name]?.(value);
}

function onKey(event) {
  if (event.target.id === "paste-text" && event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    byId("paste-form").requestSubmit();
  }
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const key = event.key.toLowerCase();
  // Lists and radio buttons keep the keys that move within them.
  if (event.target.matches("select") || (event.target.matches("input") && key.length > 1)) return;

  const width = state.position?.width ?? 0;
  const column = key.length === 1 ? Math.max(columnNames(width).indexOf(key), "123456789".indexOf(key)) + 1 : 0;
  if (column > 0 && column <= width) game.play(column);
  else if (Object.hasOwn(SHORTCUTS, key)) SHORTCUTS[key]();
  else return;
  event.preventDefault();
}

function toggleLayer(layer) {
  update({ layers: { ...state.layers, [layer]: !state.layers[layer] } });
  savePreferences();
}

async function tryAgain(number) {
  await game.tryAgain(state.review.moves[number - 1]);
  byId("stage").scrollIntoView({ block: "nearest" });
}

function onPaste(event) {
  const text = event.clipboardData.getData("text");
  if (document.querySelector("dialog[open]") || !text.trim()) return;
  event.preventDefault();
  game.load(text).catch((error) => openPaste(text, error.message));
}

function openPaste(text, problem) {
  byId("paste-form").reset();
  byId("paste-text").value = text;
  byId("paste-error").textContent = problem;
  byId("paste").showModal();
}

async function submitPaste(event) {
  event.preventDefault();
  const text = byId("paste-text").value;
  const options = {
    layout: byId("paste-layout").value || null,
    first: byId("paste-first").value || null,
    zero_based: byId("paste-zero").checked,
  };
  try {
    if (!text.trim()) throw new Error("There is nothing to load yet.");
    await game.load(text, options);
    byId("paste").close();
  } catch (error) {
    byId("paste-error").textContent = error.message;
  }
}

async function share() {
  const link = game.linkTo(state.position);
  byId("link-text").value = link;
  byId("link-picture").href = game.linkTo(state.position, "api/board.svg");
  byId("link-note").textContent = "";
  byId("link").showModal();
  byId("link-text").select();
  try {
    await navigator.clipboard.writeText(link);
    byId("link-note").textContent = "The link is copied.";
  } catch {
    byId("link-note").textContent = "Copy the link above.";
  }
}
