// Loading pasted text, from anywhere on the page or through the dialog. Text that is not loaded stays in the dialog.

import { byId, element, setText } from "../dom.js";
import { open } from "../game/actions.js";
import { byDefault, read } from "../loading.js";
import { dispatch, notify, state } from "../store.js";

// Letters name columns, so "bad" is a game. So is many a word that was on the clipboard by chance.
const WORDS = /^[a-l\s,;!?]+$/i;

export const commands = { paste: () => openDialog("", "") };

export function setUp({ info }) {
  byId("paste-layout").append(...info.layouts.map((name) => element("option", {}, name)));
  document.addEventListener("paste", onPaste);
  byId("paste-form").addEventListener("submit", onSubmit);
  byId("paste").addEventListener("close", () => submitted?.abort());
  byId("paste-text").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("paste-form").requestSubmit();
  });
}

async function load(text, options = {}, signal = undefined) {
  const { game, notes } = await read({ text, ...byDefault(state.game.rules), ...options }, text, signal);
  if (state.game.lines[0]) notes.push("The browser's Back button returns to the game that was here.");
  dispatch(open, game);
  notify(notes.join(" "));
}

function onPaste(event) {
  const text = event.clipboardData.getData("text");
  if (document.querySelector("dialog[open]") || !text.trim()) return;
  event.preventDefault();
  if (WORDS.test(text)) openDialog(text, "This may be a word, not a game. Load reads each letter as a column.");
  else load(text).catch((error) => openDialog(text, error.message));
}

function openDialog(text, problem) {
  byId("paste-form").reset();
  byId("paste-text").value = text;
  setText("paste-error", problem);
  byId("paste").showModal();
}

let submitted;

async function onSubmit(event) {
  event.preventDefault();
  submitted?.abort();
  submitted = new AbortController();
  const { signal } = submitted;
  const text = byId("paste-text").value;
  const options = {
    layout: byId("paste-layout").value || null,
    first: byId("paste-first").value || null,
    zero_based: byId("paste-zero").checked,
  };
  try {
    if (!text.trim()) throw new Error("There is nothing to load yet.");
    await load(text, options, signal);
    byId("paste").close();
  } catch (error) {
    if (!signal.aborted) setText("paste-error", error.message);
  }
}
