// Draws the touchable graph, and tells `on` what is done to it. It knows nothing of sheets or of Python.
import { byId, element } from "./dom.js";
import { edgeBetween, frameOf, freePlace } from "./graph_geometry.js";

const FONT = 15; // pixels, before any zoom
const SLOP = 5; // pixels that a click may wander before it is a drag
const NUDGES = { ArrowLeft: [-16, 0], ArrowRight: [16, 0], ArrowUp: [0, -16], ArrowDown: [0, 16] };
const MOST_STATES = 8;
const [canvas, stage, lines] = ["canvas", "stage", "edges"].map(byId);

let on, view, frame;
let boxes = new Map();
let shape = ""; // what the frame was made for
let wasDragged = false;

export function start(listeners) {
  on = listeners;
  stage.onclick = (event) => {
    if (event.target === stage || event.target === lines) on.emptyPlace(frame.toPosition(pointOf(event)));
  };
  new ResizeObserver(() => view && canvas.clientWidth && place(false)).observe(canvas.parentElement);
}

export const positions = () => new Map([...boxes].map(([name, box]) => [name, box.at]));
export const freePosition = () => frame.toPosition(freePlace([...boxes.values()], frame));

/** With `staysPut`, the stage is not fitted again, so that nothing moves but what the user moved. */
export function draw(next, chosen, staysPut) {
  const focused = stage.contains(document.activeElement) && document.activeElement.dataset.key;
  view = next;
  boxes = new Map(view.nodes.map((node) => [node.name, { at: node.at, element: nodeElement(node, chosen) }]));
  stage.replaceChildren(lines, ...[...boxes.values()].map((box) => box.element));
  place(staysPut);
  [...stage.querySelectorAll("button")].find((button) => button.dataset.key === focused)?.focus({ preventScroll: true });
}

function nodeElement({ name, states, is_hidden: isHidden }, chosen) {
  const [isAsked, isObserved] = [view.asked.includes(name), Object.hasOwn(view.observed, name)];
  const marks = { asked: isAsked, observed: isObserved, hidden: isHidden, chosen: chosen === name };
  marks.blocking = view.blocking?.includes(name);
  const kinds = Object.keys(marks).filter((mark) => marks[mark]);
  const children = view.edges.filter(([tail]) => tail === name).map(([, head]) => head);
  const edges = children.length ? [`${view.is_directed ? "parent of" : "joined to"} ${children.join(" and ")}`] : [];
  const title = element("button", { className: "name", ariaLabel: [name, ...kinds, ...edges].join(", ") }, name);
  title.dataset.key = JSON.stringify([name]);
  title.onclick = () => wasDragged || on.node(name);
  title.onkeydown = (event) => pressed(event, name);
  const made = element("div", { className: ["node", ...kinds].join(" ") }, title);
  if (view.posteriors) made.append(...stateRows(name, states));
  made.onpointerdown = (event) => drag(event, name);
  return made;
}

function stateRows(name, states) {
  const values = Object.hasOwn(view.posteriors, name) ? view.posteriors[name] : [];
  const rows = states.map((state, i) => {
    const row = element("button", { className: "state" }, element("span", {}, state), element("span", {}, values[i] ?? "?"));
    row.ariaLabel = `${name} is ${state}: ${values[i] ?? "undefined"}`;
    row.ariaPressed = view.observed[name] === state;
    row.dataset.key = JSON.stringify([name, state]);
    row.style.setProperty("--share", `${100 * Number(values[i] ?? 0)}%`);
    row.onclick = () => wasDragged || on.state(name, state);
    return row;
  });
  return states.length > MOST_STATES ? [element("div", { className: "states" }, ...rows)] : rows;
}

function measure(zoom) {
  stage.style.fontSize = `${FONT * zoom}px`;
  for (const box of boxes.values()) [box.width, box.height] = [box.element.offsetWidth, box.element.offsetHeight];
}

function place(staysPut) {
  const room = { width: canvas.offsetWidth - 2, height: Math.max(300, innerHeight * 0.52), least: 260 };
  const now = JSON.stringify([room.width, Boolean(view.posteriors), [...positions()]]);
  if (!frame || (!staysPut && now !== shape)) {
    measure(1);
    frame = frameOf([...boxes.values()], room);
  }
  shape = now;
  measure(frame.zoom);
  Object.assign(stage.style, { width: `${frame.width}px`, height: `${frame.height}px` });
  for (const box of boxes.values()) moveTo(box, frame.toStage(box.at));
  drawEdges();
}

function moveTo(box, { x, y }) {
  const within = (value, size, most) => Math.max(size / 2 + 2, Math.min(value, most - size / 2 - 2));
  [box.x, box.y] = [within(x, box.width, frame.width), within(y, box.height, frame.height)];
  Object.assign(box.element.style, { left: `${box.x - box.width / 2}px`, top: `${box.y - box.height / 2}px` });
}

function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function drawEdges() {
  const isAmong = (edges, [u, v]) => edges?.some((edge) => edge.includes(u) && edge.includes(v));
  const all = [...boxes.values()];
  const drawn = view.edges.map((edge) => {
    const points = edgeBetween(boxes.get(edge[0]), boxes.get(edge[1]), all);
    let kind = isAmong(view.blocked_edges, edge) ? "blocked" : "plain";
    if (isAmong(view.open_edges, edge)) kind = "open";
    const group = svg("g", { class: `edge ${kind}` }, ...(points.length ? stroke(points) : []));
    group.onclick = () => on.edge(edge);
    return group;
  });
  lines.replaceChildren(...drawn);
}

function stroke(points) {
  const tip = points.at(-1);
  const shaft = view.is_directed ? points.filter(({ x, y }) => Math.hypot(x - tip.x, y - tip.y) > 6) : points;
  const listed = shaft.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");
  const parts = ["reach", "shaft"].map((name) => svg("polyline", { class: name, points: listed }));
  if (!view.is_directed) return parts;
  const turn = (Math.atan2(tip.y - points.at(-4).y, tip.x - points.at(-4).x) * 180) / Math.PI;
  return [...parts, svg("path", { d: "M0 0L-12 5L-9 0L-12 -5Z", transform: `translate(${tip.x} ${tip.y}) rotate(${turn})` })];
}

function pointOf({ clientX, clientY }) {
  const { left, top } = stage.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

function drag(down, name) {
  if (down.button) return;
  const origin = pointOf(down);
  const { x, y } = boxes.get(name);
  const done = new AbortController();
  wasDragged = false;
  const move = (event) => {
    const [dx, dy] = [pointOf(event).x - origin.x, pointOf(event).y - origin.y];
    wasDragged ||= Math.hypot(dx, dy) > SLOP;
    if (wasDragged) shift(name, { x: x + dx, y: y + dy });
  };
  const end = () => {
    done.abort();
    if (wasDragged) on.moved();
    setTimeout(() => (wasDragged = false)); // after the click that ends a drag
  };
  addEventListener("pointermove", move, done);
  addEventListener("pointerup", end, done);
  addEventListener("pointercancel", end, done);
}

function shift(name, point) {
  const box = boxes.get(name);
  moveTo(box, point);
  box.at = frame.toPosition(box);
  drawEdges();
}

let nudging;

function pressed(event, name) {
  if (event.key === "Delete" || event.key === "Backspace") on.deleted(name);
  if (!NUDGES[event.key]) return;
  event.preventDefault();
  const [box, [dx, dy]] = [boxes.get(name), NUDGES[event.key]];
  shift(name, { x: box.x + dx, y: box.y + dy });
  clearTimeout(nudging);
  nudging = setTimeout(on.moved, 400);
}
