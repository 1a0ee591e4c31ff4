// Runs the Python on standard input under Pyodide: node pyodide.mjs PYODIDE_FOLDER PACKAGE_PARENT
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const [runtime, root] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/site", root);
pyodide.runPython("import sys; sys.path.insert(0, '/site')");
try {
  pyodide.runPython(await text(process.stdin));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
