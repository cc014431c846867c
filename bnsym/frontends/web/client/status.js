// The line at the foot of the page: what Python is doing or, when it is idle, the last thing that there was to say.
import { byId } from "./dom.js";

const SHOWN_FOR = 12_000; // ms
let work = null;
let message = "";
let timer;

function draw() {
  byId("status").textContent = work?.doing ?? message;
  byId("busy").hidden = !work;
  byId("stop").hidden = !work?.canStop;
}

export function working(now) {
  work = now;
  draw();
}

export function say(words) {
  message = words;
  clearTimeout(timer);
  timer = setTimeout(() => words && say(""), SHOWN_FOR);
  draw();
}

export async function copy(text, done) {
  try {
    await navigator.clipboard.writeText(text);
    return done;
  } catch {
    // A page that is served over plain HTTP has no clipboard.
    return prompt("Copy this:", text) === null ? "" : done;
  }
}
