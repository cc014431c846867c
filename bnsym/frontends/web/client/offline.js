// After one visit the page works with no connection.
import * as status from "./status.js";

const SETTLED = 20_000; // ms, so that a short look at a link does not download libraries that it never uses

export async function keepForOffline() {
  const workers = navigator.serviceWorker; // there is none over plain HTTP
  if (!workers) return;
  const isFirstVisit = !workers.controller;
  await workers.register("service-worker.js");
  workers.onmessage = () => isFirstVisit && status.say("This page now works offline, with every kind of question.");
  if (navigator.connection?.saveData) return;
  setTimeout(async () => (await workers.ready).active.postMessage("keep everything"), SETTLED);
}
