// node bundle.mjs CLIENT OUT: the scripts, the styles and the fonts, with Pyodide and a list of what they are made of.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";

const [client, out] = process.argv.slice(2);
const { metafile } = await build({
  entryPoints: ["main.js", "worker.js", "style.css"].map((name) => join(client, name)),
  outdir: out,
  nodePaths: [resolve("node_modules")],
  external: ["node:*", "ws"], // Pyodide imports these only under Node
  loader: { ".woff2": "file" },
  assetNames: "[name]",
  bundle: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: "es2022",
});
copyFileSync("node_modules/pyodide/pyodide.asm.wasm", join(out, "pyodide.asm.wasm"));

const used = Object.keys(metafile.inputs).map((path) => path.match(/node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
const notices = [...new Set(used.filter(Boolean))].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json")));
  const texts = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  return [`${name} ${version} (${license})`, ...texts.map((file) => readFileSync(join(folder, file)))].join("\n\n");
});
const python = "Each Python library has its licence in the .dist-info folder of its zip file.";
writeFileSync(join(out, "licences.txt"), [python, ...notices].join(`\n\n${"-".repeat(80)}\n\n`));
