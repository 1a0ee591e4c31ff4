// The part of the build that needs Node: node build.mjs PACKAGES SITE

import { readFileSync, writeFileSync } from "node:fs";
import { Resvg } from "@resvg/resvg-js";
import { loadPyodide } from "pyodide";

const [packages, site] = process.argv.slice(2);

for (const side of [192, 512]) {
  const picture = new Resvg(readFileSync(`${site}/static/icon.svg`), { fitTo: { mode: "width", value: side } });
  writeFileSync(`${site}/icon-${side}.png`, picture.render().asPng());
}

const python = await loadPyodide();
for (const [folder, root] of Object.entries({ "/packages": packages, "/site": site })) {
  python.FS.mkdir(folder);
  python.FS.mount(python.FS.filesystems.NODEFS, { root }, folder);
}
python.runPython(readFileSync(new URL("bytecode.py", import.meta.url), "utf8"));
