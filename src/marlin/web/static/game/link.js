// A game as a link: ?pos=44&size=9x7&connect=5&cylinder=1#game=4453-441.
// `pos` is the position shown, which any command can read.
// The tree follows the #, which is never sent to the server, so no limit on a URL applies to it.
// With ?practice in front, `pos` is set as a puzzle.

import { nodeOf, showing } from "./game.js";
import { fieldsOf, nameRules, positionOf } from "./rules.js";
import { EMPTY, grown } from "./tree.js";

/** The rules in a link. One is left out only where the standard game and this server agree with it. */
function rulesQuery(rules, info) {
  const others = [fieldsOf("7x6"), fieldsOf(nameRules(info))];
  const stated = Object.entries(fieldsOf(rules)).filter(([name, value]) => others.some((other) => other[name] !== value));
  return Object.fromEntries(stated.map(([name, value]) => [name, name === "cylinder" ? Number(value) : value]));
}

/** The rules that an address states, as the API's fields. */
export const rulesIn = ({ searchParams }) => Object.fromEntries([...searchParams].filter(([name]) => ["size", "connect", "cylinder"].includes(name)));

export const isPractice = ({ pathname, searchParams }) => searchParams.has("practice") || /\/practice(\.html)?$/.test(pathname);

/** A link to a position alone. The page may lie under any path. */
export function linkToMoves(pos, rules, info) {
  return new URL(`./?${new URLSearchParams({ pos, ...rulesQuery(rules, info) })}`, location.href);
}

export function linkTo({ game, info }) {
  const url = linkToMoves(game.practice ? (game.practice.task?.moves ?? "") : nodeOf(game), game.rules, info);
  if (game.practice) return url.href.replace("?", "?practice&");
  const rest = new URLSearchParams();
  if (game.lines.join() !== nodeOf(game)) rest.set("game", game.lines.join("-"));
  if (game.unordered) rest.set("unordered", game.unordered);
  url.hash = rest;
  return url.href;
}

/** The game of a link's position, with what follows the link's #. Throws if that has an illegal move. */
export function withTreeOf(link, game) {
  const rest = new URLSearchParams(link.match(/#([^\s>]*)/)?.[1]);
  const given = rest.get("game")?.split("-") ?? [];
  for (const line of given) positionOf(line, game.rules);
  const lines = [...given, game.line].reduce(grown, EMPTY);
  return showing({ ...game, lines, line: lines[0] }, game.line, { unordered: rest.get("unordered") ?? game.unordered });
}
