// Loading pasted text, from anywhere on the page or through the dialog. Text that is not loaded stays in the dialog,
// which asks where there is more than one reading.

import { byId, element, fill, setText } from "../dom.js";
import { open } from "../game/actions.js";
import { labelOf } from "../game/rules.js";
import { byDefault, doubtOf, read } from "../loading.js";
import { dispatch, notify, state, update } from "../store.js";

// Letters name columns, so "bad" is a game. So is many a word that was on the clipboard by chance.
const WORDS = /^[a-l\s,;!?]+$/i;

export const commands = {
  paste: () => openDialog("", ""),
  reading: (options) => submit({ ...state.doubt.notation, ...JSON.parse(options) }),
};

/** A button for each reading that the engine offers. It runs `command` with the options that settle the doubt. */
export const choiceButtons = (command, choices = []) =>
  choices.map(({ label, options }) => element("button", { type: "button", "data-do": command, "data-with": JSON.stringify(options) }, label));

export function setUp({ info }) {
  byId("paste-layout").append(...info.layouts.map((name) => element("option", {}, name)));
  document.addEventListener("paste", onPaste);
  byId("paste-form").addEventListener("submit", onSubmit);
  byId("paste-form").addEventListener("input", () => update({ doubt: null }));
  byId("paste").addEventListener("close", () => {
    submitted?.abort();
    if (!byId("paste").open) update({ doubt: null });
  });
  byId("paste-text").addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("paste-form").requestSubmit();
  });
}

let drawn = null;

export function draw({ doubt }) {
  if (doubt === drawn) return;
  drawn = doubt;
  byId("doubt").hidden = !doubt;
  setText("doubt-text", doubt?.text ?? "");
  fill(byId("readings"), choiceButtons("reading", doubt?.choices));
  if (!doubt || byId("paste").open) return;
  openDialog(doubt.notation.text, "");
  byId("readings").firstChild.focus();
}

/** Resolves to whether the text is on the board. If it is not, the user is asked what was meant. */
async function load(notation, signal = undefined) {
  try {
    const { game, notes } = await read(notation, notation.text, signal);
    if (game.rules !== "7x6") notes.unshift(`Read as a game on ${labelOf(game.rules)}.`);
    if (state.game.lines[0]) notes.push("The browser's Back button returns to what was here.");
    dispatch(open, game);
    notify(notes.join(" "));
    return true;
  } catch (error) {
    if (!error.choices) throw error;
    update({ doubt: { notation, ...doubtOf(error) } });
    return false;
  }
}

function onPaste(event) {
  const text = event.clipboardData.getData("text");
  if (document.querySelector("dialog[open]") || document.activeElement.matches("textarea") || !text.trim()) return;
  event.preventDefault();
  if (WORDS.test(text)) openDialog(text, "This may be a word, not a game. Load reads each letter as a column.");
  else load({ text, ...byDefault(state.game.rules) }).catch((error) => openDialog(text, error.message));
}

function openDialog(text, problem) {
  byId("paste-form").reset();
  byId("paste-text").value = text;
  setText("paste-error", problem);
  byId("paste").showModal();
}

function onSubmit(event) {
  event.preventDefault();
  const options = { layout: byId("paste-layout").value, first: byId("paste-first").value, zero_based: byId("paste-zero").checked };
  const stated = Object.entries(options).filter(([, value]) => value);
  submit({ text: byId("paste-text").value, ...byDefault(state.game.rules), ...Object.fromEntries(stated) });
}

let submitted;

async function submit(notation) {
  submitted?.abort();
  submitted = new AbortController();
  const { signal } = submitted;
  setText("paste-error", "");
  try {
    if (!notation.text.trim()) throw new Error("There is nothing to load yet.");
    if (await load(notation, signal)) byId("paste").close();
  } catch (error) {
    if (!signal.aborted) setText("paste-error", error.message);
  }
}
