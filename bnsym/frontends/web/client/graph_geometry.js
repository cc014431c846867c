// Where the touchable graph's boxes and edges go. A box is {x, y, width, height}, about its centre, in pixels.

const GAP = { x: 26, y: 38 };
const MARGIN = 18;
const LEAST_SCALE = 62; // pixels to a centimetre
const LEAST_ZOOM = 0.62; // past this the canvas scrolls
const BENDS = [0, 50, -50, 100, -100, 160, -160, 240, -240];
const SAMPLES = 48;

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const range = (values) => [Math.min(...values), Math.max(...values)];

/**
 * Maps positions, which are in centimetres with y upwards, to a stage on which no two nodes touch.
 * Each node has `at`, `width` and `height`, and `room` is what the canvas may take.
 */
export function frameOf(nodes, room) {
  if (!nodes.length) return frame(LEAST_SCALE, LEAST_SCALE, [0, 0], 1, room.width, room.least);
  const aspect = (mean(nodes.map((node) => node.height)) + GAP.y) / (mean(nodes.map((node) => node.width)) + GAP.x);
  const needed = (a, b) => {
    const across = ((a.width + b.width) / 2 + GAP.x) / Math.abs(a.at[0] - b.at[0]);
    const up = ((a.height + b.height) / 2 + GAP.y) / Math.abs(a.at[1] - b.at[1]) / aspect;
    return Math.min(across, up, 20 * LEAST_SCALE);
  };
  const each = nodes.map((a) => Math.max(0, ...nodes.filter((b) => b !== a).map((b) => needed(a, b))));
  // Two nodes that were dropped on each other must not push all the rest apart.
  const usual = each.toSorted((a, b) => a - b)[Math.floor((each.length - 1) / 2)];
  const across = Math.max(Math.min(Math.max(...each), 2.5 * usual), LEAST_SCALE);
  const up = Math.max(across * aspect, 0.8 * LEAST_SCALE);
  const [left, right] = range(nodes.flatMap(({ at, width }) => [at[0] * across - width / 2, at[0] * across + width / 2]));
  const [low, high] = range(nodes.flatMap(({ at, height }) => [at[1] * up - height / 2, at[1] * up + height / 2]));
  const fits = Math.min((room.width - 2 * MARGIN) / (right - left), (room.height - 2 * MARGIN) / (high - low), 1);
  const zoom = Math.max(fits, LEAST_ZOOM);
  const width = Math.max(room.width, (right - left) * zoom + 2 * MARGIN);
  const height = Math.max(room.least, (high - low) * zoom + 2 * MARGIN);
  const centre = [(left + right) / 2 / across, (low + high) / 2 / up];
  return frame(across * zoom, up * zoom, centre, zoom, width, height);
}

function frame(across, up, centre, zoom, width, height) {
  const tenths = (value) => Math.round(value * 10) / 10 + 0;
  return {
    zoom,
    width,
    height,
    toStage: ([x, y]) => ({ x: width / 2 + (x - centre[0]) * across, y: height / 2 - (y - centre[1]) * up }),
    toPosition: ({ x, y }) => [centre[0] + (x - width / 2) / across, centre[1] - (y - height / 2) / up].map(tenths),
  };
}

const isIn = (point, box, margin) =>
  Math.abs(point.x - box.x) < box.width / 2 + margin && Math.abs(point.y - box.y) < box.height / 2 + margin;

/** The points of an edge from rim to rim. It is bent as little as will take it round the other boxes. */
export function edgeBetween(tail, head, boxes) {
  const length = Math.hypot(head.x - tail.x, head.y - tail.y) || 1;
  const curve = (bend) => (t) => {
    const aside = (2 * t * (1 - t) * bend) / length;
    const [dx, dy] = [head.x - tail.x, head.y - tail.y];
    return { x: tail.x + t * dx - aside * dy, y: tail.y + t * dy + aside * dx };
  };
  const steps = Array.from({ length: SAMPLES + 1 }, (_, i) => i / SAMPLES);
  const others = boxes.filter((box) => box !== tail && box !== head);
  const isClear = (at) => steps.map(at).every((point) => !others.some((box) => isIn(point, box, 6)));
  const at = BENDS.map(curve).find(isClear) ?? curve(0);
  const [from, to] = [rim(at, tail, 0, 1), rim(at, head, 1, 0)];
  return from < to ? steps.map((step) => at(from + step * (to - from))) : [];
}

/** Where the curve leaves the box, by bisection. */
function rim(at, box, inside, outside) {
  for (let i = 0; i < 12; i++) {
    const middle = (inside + outside) / 2;
    if (isIn(at(middle), box, 2)) inside = middle;
    else outside = middle;
  }
  return outside;
}

/** The place on the stage that is furthest from every box, and from the stage's sides. */
export function freePlace(boxes, { width, height }) {
  const places = [];
  for (let x = 40; x < width - 30; x += 20) for (let y = 30; y < height - 20; y += 20) places.push({ x, y });
  const room = ({ x, y }) => {
    const gaps = boxes.map((box) => Math.max(Math.abs(x - box.x) - box.width / 2, Math.abs(y - box.y) - box.height / 2));
    return Math.min(2 * x, 2 * y, 2 * (width - x), 2 * (height - y), ...gaps);
  };
  return places.reduce((best, place) => (room(place) > room(best) ? place : best));
}
