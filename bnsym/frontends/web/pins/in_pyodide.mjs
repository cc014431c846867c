// node in_pyodide.mjs SCRIPT FUNCTION FOLDER: calls a function of a Python script, which sees the folder as /build.
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [script, step, folder] = process.argv.slice(2);
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
pyodide.mountNodeFS("/build", folder);
try {
  pyodide.runPython(`${readFileSync(script, "utf8")}\n${step}()`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
