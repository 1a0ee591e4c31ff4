// Games that come from outside: pasted text, the address, and the browser's history.

import { post, sleep } from "./connection.js";
import { open, restore } from "./game/actions.js";
import { newGame, revived } from "./game/game.js";
import { linkTo, rulesInAddress, withTreeOf } from "./game/link.js";
import { fieldsOf, nameRules } from "./game/rules.js";
import { preferences, writeHistory } from "./memory.js";
import { dispatch, notify, state } from "./store.js";

const RETRY_MS = 1000;

// The server's messages name the options of the command line. The page has a control for each.
const CONTROLS = {
  layout: "Array layout",
  first: "First player",
  "zero-based": "Columns count from 0",
  size: "Board",
  connect: "In a row",
  cylinder: "Cylinder",
};
const reworded = (text) =>
  text.replaceAll("give --", "use --").replace(/--(layout|first|zero-based|size|connect|cylinder)\b/g, (_, name) => `“${CONTROLS[name]}”`);

function currentLevel() {
  const { levels } = state.info;
  const { level } = state.game ?? preferences();
  return levels[level - 1] ? level : Math.ceil(levels.length / 2);
}

/** What tells the server to read a text under these rules, unless it has its own. */
export const byDefault = (rules) => Object.fromEntries(Object.entries(fieldsOf(rules)).map(([name, value]) => [`default_${name}`, value]));

/** The game in a text of any notation, and what the user should know about the reading. */
export async function read(notation, link = notation.text, signal = undefined) {
  const { position, assumptions, recovered } = await post("parse", notation, signal).catch((error) => {
    throw error.kind ? Object.assign(error, { message: reworded(error.message) }) : error;
  });
  const { moves } = position;
  const unordered = recovered && moves.length > 2 ? moves : "";
  const game = newGame({ rules: nameRules(position), moves, unordered, level: currentLevel() });
  const notes = assumptions.map((text) => `${reworded(text)}.`);
  if (unordered) notes.push("A board does not show its move order: this is one that reaches it.");
  try {
    return { game: withTreeOf(link, game), notes };
  } catch (error) {
    return { game, notes: [...notes, `Only the link's position is shown, as its game is damaged: ${error.message}.`] };
  }
}

let following;

/** Show the game of the history's current entry. A link that was just opened has only its address. */
export async function followAddress() {
  following?.abort();
  following = new AbortController();
  const { signal } = following;
  const saved = revived(history.state, currentLevel());
  if (saved) return dispatch(restore, saved);
  if (state.game && location.href === linkTo(state)) return writeHistory();

  const { href, searchParams } = new URL(location.href);
  const notation = { text: searchParams.get("pos") ?? searchParams.get("moves") ?? "", ...rulesInAddress() };
  const before = state.game;
  while (!signal.aborted) {
    try {
      const { game, notes } = await read(notation, href, signal);
      // Moves made in the meantime have taken this entry.
      dispatch(state.game === before ? restore : open, game);
      return notify(notes.join(" "));
    } catch (error) {
      if (signal.aborted) return;
      if (["offline", "busy"].includes(error.kind)) await sleep(RETRY_MS);
      else {
        dispatch(restore, state.game ?? newGame({ rules: nameRules(state.info), level: currentLevel() }));
        return notify(`This link could not be opened: ${error.message}`);
      }
    }
  }
}
