// Runs bnsym under Pyodide. A request is only ever data: it names a function of bnsym.frontends.web.page.
import { unzipSync } from "fflate";
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";

const here = new URL(".", import.meta.url).href;
// Importing one of these ends the request, which is made again once it has been fetched, with any that it imports.
const LIBRARIES = {
  numpy: { title: "numpy", needs: ["numpy"] },
  flint: { title: "FLINT", needs: ["flint"] },
  sympy: { title: "sympy", needs: ["flint", "sympy"] },
  charset_normalizer: { title: "the reader of files", needs: ["charset_normalizer"] },
  wcwidth: { title: "wcwidth", needs: ["wcwidth"] },
};
const loaded = new Set();
let pyodide, packages, reply;

async function unpacked(name) {
  const response = await fetch(`${here}${name}.zip`);
  if (!response.ok) throw new Error(`${name}.zip is missing`);
  return unzipSync(new Uint8Array(await response.arrayBuffer()));
}

function install(FS, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = `${packages}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, content, { canOwn: true });
  }
}

async function start() {
  const bnsym = unpacked("bnsym");
  pyodide = await loadPyodide({
    indexURL: here,
    stdLibURL: `${here}stdlib.zip`,
    lockFileContents: { info, packages: {} },
    createPyodideModule,
    env: { XDG_CACHE_HOME: "/cache" },
    fsInit: async (FS, { sitePackages }) => {
      packages = sitePackages;
      install(FS, await bnsym);
      FS.symlink(`${packages}/cache`, "/cache");
    },
  });
  pyodide.pyimport("bnsym.frontends.web.page.libraries").fetch_when_needed(Object.keys(LIBRARIES));
  pyodide.pyimport("gc").set_threshold(100_000); // terms are trees, so a search for cycles finds next to nothing
  reply = pyodide.pyimport("bnsym.frontends.web.page").reply;
}

async function answer({ request, parameters }) {
  for (;;) {
    const text = reply(request, parameters, (doing) => postMessage({ doing: doing.slice(0, 200) }));
    if (!text.startsWith('{"needs"')) return text;
    const { title, needs } = LIBRARIES[JSON.parse(text).needs];
    postMessage({ doing: `Loading ${title}`, loading: true });
    try {
      for (const name of needs.filter((each) => !loaded.has(each))) {
        install(pyodide.FS, await unpacked(name));
        loaded.add(name);
      }
    } catch {
      const error = { cause: `this needs ${title}, which could not be fetched`, fix: "Go online, and reload." };
      return JSON.stringify({ error });
    }
    pyodide.pyimport("importlib").invalidate_caches();
  }
}

const failed = (error) => postMessage({ failure: error.type ?? error.message });
onmessage = ({ data }) => answer(data).then((text) => postMessage({ reply: text }), failed);
start().then(() => postMessage({ ready: true }), failed);
