// The rules. With them in the page, a move never waits for the server and cannot fail with it.

const DIRECTIONS = [[1, 0], [0, 1], [1, 1], [1, -1]];

const NAME = /^([1-9]\d*x[1-9]\d*)(?: connect-([3-6]))?( cylinder)?$/;

const NUMBERS = { 3: "Three", 4: "Four", 5: "Five", 6: "Six" };

/** Rules go by their name, as Marlin prints it: "7x6", or such as "9x6 connect-5 cylinder". This takes the API's fields. */
export const nameRules = ({ size, connect = 4, cylinder = false }) =>
  [size, connect !== 4 && `connect-${connect}`, cylinder && "cylinder"].filter(Boolean).join(" ");

/** The API's fields for some rules. */
export function fieldsOf(rules) {
  const [, size, connect = 4, cylinder] = rules.match(NAME);
  return { size, connect: Number(connect), cylinder: Boolean(cylinder) };
}

/** Whether the engine plays by these rules. It has a list of them, or else limits. */
export function isOffered(rules, { offered, limits }) {
  if (offered) return offered.includes(rules);
  if (!NAME.test(rules)) return false;
  const { size, connect, cylinder } = fieldsOf(rules);
  const [width, height] = size.split("x").map(Number);
  const fits = Math.min(width, height) >= limits.min_side && width <= limits.max_width && width * (height + 1) <= limits.bits;
  return fits && !(cylinder && connect > width);
}

/** The rules as a label: "9 × 6, five in a row, cylinder". */
export function labelOf(rules) {
  const { size, connect, cylinder } = fieldsOf(rules);
  return [size.replace("x", " × "), connect !== 4 && lineName(connect).toLowerCase(), cylinder && "cylinder"].filter(Boolean).join(", ");
}

export const lineName = (connect) => `${NUMBERS[connect]} in a row`;

/** What a player has to know beyond the board's size. Empty for the standard game. */
export function rulesInWords({ width, connect, cylinder }) {
  const seam = cylinder ? ` The board wraps: column ${columnNames(width).at(-1)} is next to column ${columnNames(width)[0]}.` : "";
  return connect === 4 && !cylinder ? "" : `${lineName(connect)} wins.${seam}`;
}

/** The character for each column in a move string. */
export const columnNames = (width) => (width > 9 ? "abcdefghijkl" : "123456789").slice(0, width);

/** A move string with more columns after it. */
export const playedOn = (moves, columns, rules) => moves + columns.map((column) => columnNames(parseInt(rules))[column - 1]).join("");

/** A cell as reviews name it, such as "d4". */
export const squareName = ({ column, row }) => String.fromCharCode(96 + column) + row;

/** Who makes the move with this number, counted from 1. */
export const playerOf = (number) => (number % 2 ? "X" : "O");

/**
 * The position after a move string. Columns and rows count from 1, and `discs` lists each column from the bottom.
 * An illegal move throws an Error whose message is fit to show.
 */
export function positionOf(moves, rules) {
  const { size, connect, cylinder } = fieldsOf(rules);
  const [width, height] = size.split("x").map(Number);
  const discs = Array.from({ length: width }, () => []);
  let last = null;
  let winning = [];
  [...moves].forEach((name, index) => {
    const column = columnNames(width).indexOf(name) + 1;
    if (winning.length) throw new Error(`The game is over: ${playerOf(index)} won on move ${index}`);
    if (!column) throw new Error(`There is no column ${name} (move ${index + 1})`);
    if (discs[column - 1].length === height) throw new Error(`Column ${name} is full (move ${index + 1})`);
    last = { column, row: discs[column - 1].push(playerOf(index + 1)) };
    winning = linesThrough({ discs, connect, cylinder }, last, playerOf(index + 1));
  });
  const ply = moves.length;
  const winner = winning.length ? playerOf(ply) : null;
  const over = winner !== null || ply === width * height;
  return { moves, rules, width, height, connect, cylinder, ply, player: playerOf(ply + 1), discs, last, winning, winner, over };
}

/** The empty cells that would complete a winning line for this player. */
export function threatsOf(position, player) {
  const { discs, height, over } = position;
  const empty = discs.flatMap(({ length }, index) =>
    Array.from({ length: height - length }, (_, above) => ({ column: index + 1, row: length + above + 1 })),
  );
  return over ? [] : empty.filter((cell) => linesThrough(position, cell, player).length);
}

/** The cells of every winning line that a disc of this player on `cell` is part of. */
function linesThrough({ discs, connect, cylinder }, cell, player) {
  const width = discs.length;
  const run = ({ column, row }, right, up, most) => {
    const next = { column: cylinder ? ((column + right + width - 1) % width) + 1 : column + right, row: row + up };
    return most && discs[next.column - 1]?.[next.row - 1] === player ? [next, ...run(next, right, up, most - 1)] : [];
  };
  const lines = DIRECTIONS.map(([right, up]) => {
    // A row that goes right round must count each of its discs once.
    const most = up ? Infinity : width - 1;
    const onward = run(cell, right, up, most);
    return [...onward, ...run(cell, -right, -up, most - onward.length)];
  });
  const others = lines.filter((line) => line.length >= connect - 1).flat();
  return others.length ? [cell, ...others] : [];
}
