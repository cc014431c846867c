// The solutions beside the editor. After a mistake the last good ones stay, faded, under a line that says so.
import { byId, element, questionsIn, showProblem } from "./dom.js";

const NO_QUESTIONS = "There are no questions yet. Ask one, such as A _|_ C | B, or pick two nodes under Graph.";
const page = byId("solved");

/** With no `html`, it is what the page came with. */
export function show({ html, is_empty: isEmpty, questions }, onLatex) {
  if (html !== undefined) {
    const folded = [...page.querySelectorAll("details")].map((details) => !details.open);
    page.innerHTML = html;
    page.querySelectorAll("details").forEach((details, i) => (details.open = !folded[i]));
  }
  if (isEmpty) page.append(element("p", { className: "hint" }, NO_QUESTIONS));
  questionsIn(page).forEach((section, i) => {
    const { label } = questions[i];
    const button = element("button", { className: "latex", ariaLabel: `LaTeX of question ${label}` }, "LaTeX");
    button.onclick = () => onLatex(label);
    section.prepend(button);
  });
  outdated(null);
}

export function clear() {
  page.replaceChildren();
  byId("solutions").scrollTop = 0;
  outdated(null);
}

export function outdated(why) {
  const isShown = page.childElementCount > 0;
  showProblem(byId("outdated"), why && (isShown ? `${why} These solutions are of the sheet before that.` : why));
  page.classList.toggle("outdated", Boolean(why));
}

// A browser prints only what is unfolded.
addEventListener("beforeprint", () => page.querySelectorAll("details").forEach((details) => (details.open = true)));
