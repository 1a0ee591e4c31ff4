// Opening what any release has stored in the browser.

import { reasonsFor } from "../reasons.js";
import { alongLine, newGame, nodeOf, VERSION } from "./game.js";
import { positionOf } from "./rules.js";

/** What makes the next version of each. Version 1 has no number, no level, and one line, named `game`. */
const STEPS = {
  1: ({ game, ply, size, side = "both" }, level) => ({ size, side, level, ply, lines: [game], line: game }),
  // A size names the standard game's rules.
  2: ({ size, ...rest }) => ({ ...rest, rules: size }),
  3({ review, explained, ...rest }) {
    const { rules, side } = rest;
    const game = { ...newGame({ rules, date: null }), ...rest, against: side === "both" ? "" : side, reviews: review ? [review] : [] };
    return { ...game, tour: tourOf(game, review?.moves.find(({ number }) => number === explained)) };
  },
};

/** Version 3 kept the line of a reviewed move in the tree, where it stays, and knew only whose line it was. */
function tourOf(game, move) {
  if (!move) return null;
  const [reason] = reasonsFor(move, game.reviews[0].game);
  const ply = game.ply - reason.from.length;
  return ply > 0 && alongLine(reason, game.rules, ply) === nodeOf(game) ? { reason, ply } : null;
}

/** A stored game in today's form, or null if it is not one, or is of a later release. */
export function revived(saved, level) {
  try {
    let game = saved;
    for (let version = saved.version ?? 1; version !== VERSION; version++) game = STEPS[version](game, level);
    for (const line of [...game.lines, game.line]) positionOf(line, game.rules);
    return { ...game, version: VERSION };
  } catch {
    return null;
  }
}
