// Answers as `marlin solve --stats` does, with no book: node solve.mjs MODULE_FOLDER [cpu]
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [folder, clock] = process.argv.slice(2);
const { load } = await import(pathToFileURL(`${folder}/marlin.js`));
const marlin = await load({ book: false });
const cpu = ({ user, system }) => user + system;
const microseconds = () => (clock === "cpu" ? cpu(process.cpuUsage()) : 1000 * performance.now());
for await (const line of createInterface({ input: process.stdin })) {
  const [moves] = line.split(" ");
  const started = microseconds();
  const { score, nodes } = await marlin.solve(moves);
  console.log(`${moves} ${score} ${nodes} ${Math.round(microseconds() - started)}`);
}
