// The graph's tab. A change goes to the text, and the graph is drawn again from that.
import { byId, inWords, option, showProblem } from "./dom.js";
import * as stage from "./graph_stage.js";
import * as python from "./python.js";
import * as status from "./status.js";
import * as store from "./store.js";

const NOTHING = { nodes: [], edges: [], asked: [], observed: {} };
const panel = byId("graph");
let editor;
let view = NOTHING;
let picked = { network: null, asked: [], observed: {}, ...store.setting("graph") };
let chosen = null; // while drawing, the node at which an edge starts
let drawnByHand = null; // the text after the last change that placed a node
let drawing;
let changes = Promise.resolve();

const isDrawing = () => panel.dataset.mode === "draw";
export const network = () => picked.network ?? 0;

export function forget() {
  pick({ network: null, asked: [], observed: {} }, false);
  setMode("ask");
}

export function start(sheetEditor) {
  editor = sheetEditor;
  stage.start({
    node: (name) => (isDrawing() ? join(name) : askAbout(name)),
    state: (name, state) => (isDrawing() ? join(name) : observe(name, state)),
    edge: (edge) => isDrawing() && change("remove", () => edge),
    emptyPlace: (position) => isDrawing() && (chosen ? choose(null) : addNode(position)),
    deleted: (name) => isDrawing() && removeNode(name),
    moved: () => change("move", () => [], stage.positions()),
  });
  for (const radio of panel.querySelectorAll("[name=mode]")) radio.onchange = () => setMode(radio.value);
  byId("network").onchange = ({ target }) => pick({ network: target.selectedIndex, asked: [], observed: {} });
  byId("clear").onclick = () => pick({ asked: [], observed: {} });
  byId("add-node").onclick = () => addNode(view.is_pinned ? stage.freePosition() : null);
  byId("node-name").addEventListener("keydown", ({ key }) => key === "Enter" && byId("add-node").click());
  byId("remove-node").onclick = () => removeNode(chosen);
  byId("undo").onclick = editor.undo;
  byId("keep-question").onclick = keepQuestion;
  panel.addEventListener("keydown", ({ key }) => key === "Escape" && choose(null));
  setMode("ask");
}

export function refresh() {
  drawing = draw();
}

/** A drawing that a newer one overtakes ends early, with nothing drawn. */
async function drawn() {
  for (let awaited; awaited !== drawing; ) await (awaited = drawing);
}

async function draw() {
  if (panel.hidden) return python.drop("graph");
  const text = editor.text();
  const { result, error } = await python.ask("graph", { text, ...picked });
  if (error) showProblem(byId("graph-problem"), inWords(error));
  if (error || result) byId("canvas").inert = Boolean(error);
  if (error) showProof(NOTHING);
  if (!result) return;
  view = { ...NOTHING, ...result };
  picked.network ??= view.network;
  byId("network").replaceChildren(...view.networks.map((name, i) => option(i, name || `Network ${i + 1}`)));
  byId("network").selectedIndex = Math.min(picked.network, view.networks.length - 1);
  byId("network").hidden = view.networks.length < 2;
  byId("canvas").hidden = Boolean(view.refusal);
  const problem = view.refusal ?? view.no_posteriors;
  showProblem(byId("graph-problem"), problem && inWords(problem));
  if (!view.refusal && !view.nodes.length) setMode("draw");
  if (!view.nodes.some(({ name }) => name === chosen)) chosen = null;
  stage.draw(view, chosen, text === drawnByHand);
  showProof(view);
  showHints();
}

function showProof({ html, question }) {
  byId("proof").innerHTML = html ?? "";
  byId("keep-question").hidden = !question;
}

function setMode(mode) {
  panel.dataset.mode = mode;
  panel.querySelector(`[name=mode][value=${mode}]`).checked = true;
  choose(null);
}

function choose(name) {
  chosen = name;
  if (!panel.hidden && !view.refusal) stage.draw(view, chosen, true);
  showHints();
}

function showHints() {
  byId("remove-node").disabled = !chosen;
  byId("node-name").placeholder = freeName();
  byId("graph-hint").textContent = view.refusal ? "" : hint();
  const paths = view.question ? "Orange: an open path. Dashed: a blocked one. Shaded: observed." : "";
  let numbers = view.posteriors ? "Posteriors are rounded to three digits. Click a state to observe it." : "";
  if (view.lacking) numbers = `Posteriors are shown once every entry is a number. Still to come: ${view.lacking}.`;
  byId("graph-key").textContent = `${paths} ${numbers}`;
}

function hint() {
  if (!view.nodes.length) return "This sheet has no network yet. Under Draw, click an empty place for its first node.";
  if (isDrawing() && chosen) return `Click another node for an edge from ${chosen}. If it has that edge, the click removes it.`;
  if (isDrawing()) return "Click an empty place for a node, two nodes for an edge, and an edge to remove it. Nodes can be dragged.";
  const [first, second] = view.asked;
  const verdict = view.holds ? "are independent" : "need not be independent";
  const given = Object.keys(view.observed).join(", ");
  if (second) return `${first} and ${second} ${verdict}${given && `, given ${given}`}. Click other nodes to observe them.`;
  return first ? `Now click a node to compare with ${first}.` : "Click two nodes, to ask whether they are independent.";
}

function pick(next, redraw = true) {
  picked = { ...picked, ...next };
  store.remember("graph", picked);
  if (redraw) refresh();
}

/** What is picked, less any node that the sheet no longer has. */
function picks() {
  const exists = (name) => view.nodes.some((node) => node.name === name);
  return [picked.asked.filter(exists), new Map(Object.entries(picked.observed).filter(([name]) => exists(name)))];
}

function askAbout(name) {
  const [asked, observed] = picks();
  if (asked.includes(name)) pick({ asked: asked.filter((other) => other !== name) });
  else if (observed.has(name)) observe(name, observed.get(name));
  else if (asked.length < 2) pick({ asked: [...asked, name] });
  else observe(name, view.nodes.find((node) => node.name === name).states[0]);
}

function observe(name, state) {
  const [asked, observed] = picks();
  if (observed.get(name) === state) observed.delete(name);
  else observed.set(name, state);
  if (asked.includes(name)) status.say(`${name} is now observed, so it is no longer asked about.`);
  pick({ asked: asked.filter((other) => other !== name), observed: Object.fromEntries(observed) });
}

function join(name) {
  const tail = chosen;
  choose(tail ? null : name);
  if (!tail || tail === name) return;
  const existing = view.edges.find((edge) => edge.includes(tail) && edge.includes(name));
  if (!existing) change("add", () => [tail, name]);
  else change(view.is_directed && existing[0] === name ? "reverse" : "remove", () => existing);
}

function freeName() {
  const taken = new Set(view.nodes.map(({ name }) => name));
  const letters = [..."ABCDEFGHIJKLMNOQRSTUVWXYZ"]; // P is for probabilities
  const numbered = Array.from({ length: taken.size + 1 }, (_, i) => `X${i + 1}`);
  return [...letters, ...numbered].find((name) => !taken.has(name));
}

function addNode(position) {
  const typed = byId("node-name").value.trim();
  byId("node-name").value = "";
  change("add", () => [typed || freeName()], null, position);
}

const removeNode = (name) => change("remove", () => [name]);

/** One after another, as each needs the text and the nodes that the last one left. */
function change(kind, nodesNow, moved = null, newPosition = null) {
  changes = changes.then(async () => {
    const [text, nodes] = [editor.text(), nodesNow()];
    const pins = newPosition ? stage.positions().set(nodes[0], newPosition) : moved;
    const places = pins && Object.fromEntries(pins);
    const { result, error } = await python.ask("edit_graph", { text, network: network(), change: kind, nodes, places });
    if (error) return showProblem(byId("graph-problem"), inWords({ ...error, line: null }));
    if (!result || text !== editor.text()) return;
    drawnByHand = places || view.is_pinned ? result.text : null;
    editor.replace(result.text);
    status.say(result.note);
    refresh();
    await drawn();
  });
}

async function keepQuestion() {
  const text = editor.text();
  const { result } = await python.ask("add_question", { text, network: network(), question: view.question });
  if (!result || text !== editor.text()) return;
  editor.replace(result);
  status.say("The question is in the sheet, and its solution is under Solutions.");
}
