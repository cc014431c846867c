// The dialog that gives the solutions, the sheet or its network, to copy or to download.
import { byId, element, inWords, option } from "./dom.js";
import * as python from "./python.js";
import * as status from "./status.js";

const SOLUTIONS = {
  paste: { extension: ".tex", to: "latex", fragment: true },
  latex: { extension: ".tex", to: "latex" },
  slides: { extension: ".tex", to: "latex", slides: true },
  markdown: { extension: ".md", to: "markdown" },
  html: { extension: ".html", to: "html" },
  text: { extension: ".txt", to: "text" },
  json: { extension: ".json", to: "json" },
  svg: { extension: ".svg", to: "svg" },
};
const ADVICE = {
  paste: "Paste this into your document. Once, paste the preamble above \\begin{document}.",
  latex: "A whole document: paste it into an empty Overleaf project. For a PDF without TeX, use Print.",
  slides: "A whole beamer document: paste it into an empty Overleaf project.",
};
const [format, question, piece] = ["format", "question", "piece"].map((name) => byId(`export-${name}`));
let context; // what the page has open: text, name, detail, network and questions
let written = null;

export function start(networkFormats) {
  byId("network-formats").append(...networkFormats.map(([extension, title]) => option(extension, title)));
  for (const choice of [format, question, piece]) choice.onchange = write;
  byId("export-copy").onclick = async () => note(await status.copy(written.text, "Copied."));
  byId("export-preamble").onclick = async () => note(await status.copy(written.preamble, "Copied the preamble."));
  byId("export-download").onclick = download;
  byId("export-dialog").onclose = () => byId("export-dialog").open || python.drop("export");
}

/** With a label, it opens on that question's LaTeX. */
export function open(now, label = "") {
  context = now;
  const each = now.questions.map(({ label, text }) => option(label, `${label}. ${text.slice(0, 40)}`));
  question.replaceChildren(option("", "the whole sheet"), ...each);
  [question.value, piece.value, format.value] = [label, "", label ? "paste" : "latex"];
  byId("export-dialog").showModal();
  write();
}

const note = (words) => (byId("export-note").textContent = words);

function request() {
  const { text, detail, network } = context;
  if (!SOLUTIONS[format.value]) return { text, to: format.value, network };
  const { extension, ...settings } = SOLUTIONS[format.value];
  const chosen = piece.value === "questions" ? { questions_only: true } : { only: piece.value || null };
  return { text, label: question.value, detail, ...settings, ...(piece.disabled ? {} : chosen) };
}

async function write() {
  const chosen = format.value;
  question.disabled = !SOLUTIONS[chosen];
  piece.disabled = question.disabled || chosen === "svg";
  python.drop("export");
  show(null, "Writing…");
  // The sheet needs no Python, so it can always be taken away.
  if (chosen === "sheet") return show({ text: context.text }, "The command line solves it too: bnsym solve.");
  const { result, error } = await python.ask("export", request());
  if (result) show(result, [ADVICE[chosen], ...result.notes].join(" "));
  if (error) show(null, inWords(error));
}

function show(result, words) {
  written = result;
  byId("export-text").value = result?.text ?? "";
  byId("export-copy").disabled = byId("export-download").disabled = !result;
  byId("export-preamble").hidden = !result?.preamble;
  note(words);
}

function download() {
  const extension = SOLUTIONS[format.value]?.extension ?? (format.value === "sheet" ? ".bn" : format.value);
  const stem = context.name.replace(/\.\w+$/, "").match(/[\p{L}\p{N}]+/gu)?.join("-").toLowerCase() ?? "sheet";
  const href = URL.createObjectURL(new Blob([written.text], { type: "application/octet-stream" }));
  element("a", { href, download: stem + extension }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
