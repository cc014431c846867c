// A fresh exercise with a box under each part. It and the answers to it survive a reload.
import { byId, element, inWords, option, questionsIn, showProblem } from "./dom.js";
import * as python from "./python.js";
import * as store from "./store.js";

const [topic, difficulty] = ["topic", "difficulty"].map(byId);
// Only its text is kept, and is set again: other pages on the host can write to the storage.
let kept = store.setting("practice"); // {topic, difficulty, text, answers}
let isStarted = false;

export function start(topics) {
  topic.append(...topics.map((name) => option(name, name.replace(/-(?!or)/, " "))));
  showChoice();
  byId("next").onclick = topic.onchange = difficulty.onchange = () => (mayLeave() ? draw() : showChoice());
}

function showChoice() {
  topic.value = kept?.topic ?? "independence";
  difficulty.value = kept?.difficulty ?? "easy";
}

function mayLeave() {
  const isUnmarked = (answer) => answer.querySelector("textarea").value.trim() && !answer.querySelector(".marking").textContent;
  const answers = [...byId("exercise").querySelectorAll(".answer")];
  return !answers.some(isUnmarked) || confirm("You have an answer that is not marked yet. Leave it for a new exercise?");
}

export function opened() {
  if (!isStarted) kept ? show(kept) : draw();
  isStarted = true;
}

async function answered(request, parameters, kind) {
  const { result, error } = await python.ask(request, parameters, kind);
  showProblem(byId("practice-problem"), error && inWords(error));
  return result;
}

async function draw() {
  const choice = { topic: topic.value, difficulty: difficulty.value };
  const text = await answered("draw_exercise", { ...choice, seed: Math.floor(Math.random() * 1e9) });
  if (text) await show({ ...choice, text, answers: [] });
}

async function show(exercise) {
  const posed = await answered("pose", { text: exercise.text });
  if (!posed) return;
  kept = exercise;
  store.remember("practice", kept);
  byId("exercise").innerHTML = posed.html;
  questionsIn(byId("exercise")).forEach((section, part) => {
    const { label, hint } = posed.parts[part];
    section.append(form(part, label, hint === posed.parts[part - 1]?.hint ? "" : hint));
  });
}

function form(part, label, hint) {
  const box = element("textarea", { rows: 2, ariaLabel: `Your answer to ${label}`, value: kept.answers[part] ?? "" });
  Object.assign(box, { spellcheck: false, autocapitalize: "off" });
  const verdict = element("div", { className: "marking", role: "status" });
  const solution = element("div", { className: "solution" });
  const reveal = element("button", {}, "Show the solution");

  async function mark() {
    if (!box.value.trim()) return box.focus();
    const written = box.value;
    const { result, error } = await python.ask("mark", { text: kept.text, part, written }, `mark ${part}`);
    if (written !== box.value) return;
    if (error) verdict.textContent = inWords(error);
    if (result) showMark(verdict, result);
  }

  box.oninput = () => {
    kept.answers[part] = box.value;
    store.remember("practice", kept);
    verdict.replaceChildren();
  };
  box.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && mark());
  reveal.onclick = async () => {
    const isShown = solution.hasChildNodes();
    solution.innerHTML = isShown ? "" : ((await answered("solution", { text: kept.text, part }, `solution ${part}`)) ?? "");
    reveal.textContent = solution.hasChildNodes() ? "Hide the solution" : "Show the solution";
  };
  const buttons = element("div", { className: "tools" }, element("button", { onclick: mark }, "Mark"), reveal);
  return element("div", { className: "answer" }, box, element("p", { className: "hint" }, hint), buttons, verdict, solution);
}

function showMark(line, { share, comment, is_unsettled: isUnsettled }) {
  let [kind, heading] = ["wrong", "Not right."];
  if (share === 1) [kind, heading] = ["right", "Right."];
  else if (share > 0) [kind, heading] = ["partly", `Partly right (${Math.floor(100 * share)}%).`];
  else if (isUnsettled) [kind, heading] = ["partly", "Not marked."];
  line.dataset.kind = kind;
  // The comment on a wrong answer may give the right one, and the student may want another try.
  const why = element("details", {}, element("summary", {}, "Show why"), comment);
  line.replaceChildren(element("strong", {}, heading), " ", share === 1 || isUnsettled ? comment.replace(/^Right\.\s*/, "") : why);
}
