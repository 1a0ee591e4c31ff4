// Clicks and keys, passed to the panels' commands.

import { columnNames } from "./game/rules.js";
import { state } from "./store.js";

const SETTINGS = "select, input, textarea";

/** What a user does twice in quick succession on purpose. A double click or a held key runs any other command once. */
const REPEATABLE = ["undo", "redo", "variation", "results", "line", "threats", "theme"];

/**
 * A button with data-do="name" runs that command, with its data-with. `current(part)` gives the commands, or the command
 * of each key, as they are now.
 */
export function listen(current) {
  const run = (name, again, value) => (!again || REPEATABLE.includes(name)) && current("commands")[name]?.(value);

  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-do]");
    if (button && button.getAttribute("aria-disabled") !== "true") run(button.dataset.do, event.detail > 1, button.dataset.with);
  });

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    if (event.target.matches(SETTINGS)) return;
    const [key, keys] = [event.key.toLowerCase(), current("keys")];
    const { width } = state.position;
    const column = key.length === 1 ? Math.max(columnNames(width).indexOf(key), "123456789".indexOf(key)) + 1 : 0;
    if (Object.hasOwn(keys, key)) run(keys[key], event.repeat);
    else if (!column) return;
    else if (column <= width) run("column", event.repeat, column);
    event.preventDefault();
  });

  releaseSettings();
}

/** A setting with the focus has the keys. One that was chosen with the pointer gives them back to the board. */
function releaseSettings() {
  let pointed = false;
  document.addEventListener("pointerdown", () => (pointed = true));
  document.addEventListener("keydown", () => (pointed = false));
  const release = ({ target }) => pointed && !target.closest("dialog") && target.blur();
  document.addEventListener("change", (event) => event.target.matches("select") && release(event));
  document.addEventListener("click", (event) => event.target.matches("[type=radio]") && release(event));
}
