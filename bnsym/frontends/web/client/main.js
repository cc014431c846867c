// Puts the page together. The text is the one source: whatever changes it, the rest is worked out again.
import * as python from "./python.js"; // first, so that Python starts while the rest is set up
import { byId, element, inWords, showProblem } from "./dom.js";
import { createEditor } from "./editor.js";
import * as exporting from "./export.js";
import * as graph from "./graph.js";
import { setNodes } from "./highlighting.js";
import { keepForOffline } from "./offline.js";
import * as practice from "./practice.js";
import * as sheets from "./sheets.js";
import * as solutions from "./solutions.js";
import * as store from "./store.js";

const PAUSE = 15; // ms after a keystroke
const TYPING = 700; // ms in which a mistake is taken for a line that is not finished
const data = JSON.parse(byId("data").textContent);
const tabs = [...document.querySelectorAll("[role=tab]")];
const editor = createEditor(edited);
let questions = [];
let pause, complaint;
let isFirstSheet = true;

const detail = () => byId("detail").value || null;

function edited(text) {
  sheets.edited(text);
  document.body.dataset.state = "solving";
  clearTimeout(pause);
  clearTimeout(complaint);
  pause = setTimeout(() => solve(TYPING), PAUSE);
}

function opened(text) {
  const cameWithThePage = isFirstSheet && text === data.examples[data.first].text && !detail();
  if (!isFirstSheet) graph.forget();
  if (!isFirstSheet && document.body.dataset.tab === "practice") openTab("solutions");
  isFirstSheet = false;
  editor.open(text);
  showError(null);
  if (cameWithThePage) {
    setNodes(editor.view, data.solved.nodes, data.highlights);
    show(data.solved);
  } else {
    questions = [];
    solutions.clear();
  }
  return solve(0);
}

async function solve(patience) {
  const text = editor.text();
  document.body.dataset.state = "solving";
  graph.refresh();
  const { result, error } = await python.ask("solve", { text, detail: detail() });
  if (text !== editor.text() || !(result || error)) return;
  if (result) {
    showError(null);
    show(result);
    setNodes(editor.view, result.nodes);
  } else {
    complaint = setTimeout(() => showError(error), error.stopped ? 0 : patience);
  }
  document.body.dataset.state = result ? "solved" : "failed";
}

function show(result) {
  questions = result.questions;
  solutions.show(result, openExport);
  sheets.titled(result.title);
}

function showError(error) {
  editor.mark(error);
  showProblem(byId("error"), error && inWords(error));
  if (error?.line) byId("error").append(" ", element("button", { onclick: () => editor.goTo(error) }, "Go there"));
  if (error?.stopped) byId("error").append(" ", element("button", { onclick: () => solve(0) }, "Solve again"));
  if (error) solutions.outdated(error.line ? `There is a mistake on line ${error.line}.` : "The sheet was not solved.");
}

function notOpened(why) {
  openTab("solutions"); // the others may hide the editor, and the error under it
  byId("fold").checked = true;
  showProblem(byId("error"), why);
}

function openExport(label) {
  exporting.open({ text: editor.text(), name: sheets.name(), detail: detail(), network: graph.network(), questions }, label);
}

function openTab(name) {
  document.body.dataset.tab = name;
  for (const tab of tabs) {
    const isOpen = tab.id === `${name}-tab`;
    Object.assign(tab, { ariaSelected: String(isOpen), tabIndex: isOpen ? 0 : -1 });
    byId(tab.getAttribute("aria-controls")).hidden = !isOpen;
  }
  store.remember("tab", name);
  graph.refresh();
  if (name === "practice") practice.opened();
}

tabs.forEach((tab, i) => {
  tab.onclick = () => openTab(tab.getAttribute("aria-controls"));
  tab.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = tabs.at((i + step) % tabs.length);
    next.focus();
    next.click();
  };
});
for (const button of document.querySelectorAll("dialog .close")) button.onclick = () => button.closest("dialog").close();
for (const [word, summary, example] of data.help) {
  const shown = element("dd", {}, summary, element("pre", {}, example));
  byId("topics").append(element("dt", {}, word), shown);
}
byId("help").onclick = () => byId("help-dialog").showModal();
byId("export").onclick = () => openExport("");
byId("print").onclick = () => print();
byId("stop").onclick = python.stop;
byId("detail").value = store.setting("detail") ?? "";
byId("detail").onchange = () => (store.remember("detail", byId("detail").value), solve(0));

exporting.start(data.networkFormats);
practice.start(data.topics);
graph.start(editor);
const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
sheets.start(data, { editor, onOpen: opened, onProblem: notOpened });
if (isReload) openTab(store.setting("tab") ?? "solutions");
python.ask("highlight", { lines: [], nodes: [] }, "started").then(keepForOffline);
