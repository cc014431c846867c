// The page's side of the worker. One request runs at a time, and a newer one takes the place of one that waits.
import * as status from "./status.js";

const PATIENCE = 500; // ms before the work is shown
const OUTDATED_AFTER = 3000; // ms that a request may run on once a newer one has made it pointless

let worker;
let phase; // starting, ready or failed
let running = null;
let waiting = [];

/** Resolves to {result}, to {error}, or to {} if a newer request of the same `kind` came first. */
export function ask(request, parameters, kind = request) {
  drop(kind);
  return new Promise((resolve) => {
    waiting.push({ request, parameters, kind, resolve });
    if (phase === "failed") start();
    next();
  });
}

/** Nobody wants the answer to a request of this kind any more. */
export function drop(kind) {
  for (const old of waiting.filter((job) => job.kind === kind)) old.resolve({});
  waiting = waiting.filter((job) => job.kind !== kind);
  if (running?.kind === kind) running.outdatedAt ??= performance.now();
}

export function stop() {
  restart({ error: { cause: "stopped", fix: "Your sheet is as you left it.", stopped: true } }, true);
}

function start() {
  phase = "starting";
  status.working({ doing: "Starting Python…" });
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onerror = () => heard({ failure: "its files could not be loaded" });
  worker.onmessage = ({ data }) => heard(data);
}

function heard({ ready, doing, loading, reply, failure }) {
  if (ready) {
    phase = "ready";
    status.working(null);
  } else if (doing) {
    Object.assign(running, { doing, loading });
  } else if (reply) {
    finish(JSON.parse(reply));
  } else if (phase === "starting") {
    phase = "failed";
    worker.terminate();
    status.working(null);
    const error = { cause: `Python could not start: ${failure}`, fix: "Check the connection, and reload." };
    for (const job of waiting.splice(0)) job.resolve({ error });
  } else {
    // After a fault, such as too deep a stack, the interpreter cannot be trusted.
    restart({ error: { cause: `bnsym failed here, with ${failure}`, fix: "The command line may manage it." } });
  }
  next();
}

function next() {
  if (phase !== "ready" || running || !waiting.length) return;
  running = { ...waiting.shift(), startedAt: performance.now(), ticker: setInterval(tick, PATIENCE) };
  worker.postMessage({ request: running.request, parameters: JSON.stringify(running.parameters) });
}

function tick() {
  const now = performance.now();
  if (!running.loading && now - running.outdatedAt > OUTDATED_AFTER) return restart({});
  const seconds = Math.floor((now - running.startedAt) / 1000);
  status.working({ doing: `${seconds} s · ${running.doing ?? "Reading the sheet"}`, canStop: true });
}

function finish(outcome) {
  const job = running;
  running = null;
  clearInterval(job.ticker);
  status.working(null);
  job.resolve(job.outdatedAt ? {} : outcome);
}

function restart(outcome, all = false) {
  worker.terminate();
  if (running) finish(outcome);
  if (all) for (const job of waiting.splice(0)) job.resolve(outcome);
  start();
}

start();
