// Games that come from outside: pasted text, the address, and the browser's history.

import { post, sleep } from "./connection.js";
import { open, restore } from "./game/actions.js";
import { newGame } from "./game/game.js";
import { isPractice, linkTo, rulesIn, withTreeOf } from "./game/link.js";
import { fieldsOf, isOffered, nameRules, positionOf } from "./game/rules.js";
import { practiceGame } from "./game/tasks.js";
import { gameOfEntry, preferences, writeHistory } from "./memory.js";
import { puzzleWanted } from "./practising.js";
import { dispatch, notify, state, update } from "./store.js";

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
  const notes = assumptions.map((text) => `${reworded(text)}.`);
  if (unordered) notes.push("A board does not show its move order: this is one that reaches it.");
  return gameOf(link, { rules: nameRules(position), moves, unordered }, notes);
}

function gameOf(link, position, notes = []) {
  const game = newGame({ ...position, level: currentLevel() });
  try {
    return { game: withTreeOf(link, game), notes };
  } catch (error) {
    return { game, notes: [...notes, `Only the link's position is shown, as its game is damaged: ${error.message}.`] };
  }
}

/** The position of an address as this page writes it, which needs no engine. Null for any other. */
function plainPosition({ text, size, connect, cylinder }) {
  const { info } = state;
  if (![undefined, "0", "1"].includes(cylinder)) return null;
  const wraps = cylinder === undefined ? info.cylinder : cylinder === "1";
  const rules = nameRules({ size: size ?? info.size, connect: Number(connect ?? info.connect ?? 4), cylinder: wraps });
  try {
    return isOffered(rules, info) ? positionOf(text, rules) : null;
  } catch {
    return null;
  }
}

/** What to ask where a text has several readings. The message goes on to name options, and the page has buttons instead. */
export const doubtOf = ({ message, choices }) => ({
  text: `${message.split(". It can be read ")[0]}. ${choices.length > 1 ? "Which did you mean?" : "Did you mean this?"}`,
  choices,
});

let following;

/** Show the game of the history's current entry. A link that was just opened has only its address. */
export async function followAddress() {
  following?.abort();
  following = new AbortController();
  const { signal } = following;
  const saved = gameOfEntry(currentLevel());
  if (saved) return dispatch(restore, saved);
  if (state.game && location.href === linkTo(state)) return writeHistory();

  const url = new URL(location.href);
  const notation = { text: url.searchParams.get("pos") ?? url.searchParams.get("moves") ?? "", ...rulesIn(url) };
  const show = (action, game) => dispatch(action, isPractice(url) ? practiceGame(game, puzzleWanted(game.line)) : game);
  const plain = plainPosition(notation);
  const before = state.game;
  while (!signal.aborted) {
    try {
      const { game, notes } = plain ? gameOf(url.href, plain) : await read(notation, url.href, signal);
      // Moves made in the meantime have taken this entry.
      show(state.game === before ? restore : open, game);
      return notify(notes.join(" "));
    } catch (error) {
      if (signal.aborted) return;
      if (["offline", "busy"].includes(error.kind) && !state.fault) await sleep(RETRY_MS);
      else {
        if (state.game) writeHistory();
        else show(restore, newGame({ rules: nameRules(state.info), level: currentLevel() }));
        if (error.choices) return update({ doubt: { notation, ...doubtOf(error) } });
        return notify(`This link could not be opened: ${error.message}`);
      }
    }
  }
}
