// The solutions beside the editor. After a mistake the last good ones stay, faded, under a line that says so.
import { byId, element, questionsIn, showProblem } from "./dom.js";

const NO_QUESTIONS = "There are no questions yet. Ask one, such as A _|_ C | B, or pick two nodes under Graph.";
const page = byId("solved");
const asWritten = new WeakMap(); // the HTML of each section

/** With no `html`, it is what the page came with. */
export function show({ html, is_empty: isEmpty, questions }, onLatex) {
  if (html !== undefined) update(element("template", { innerHTML: html }).content.firstElementChild);
  page.querySelectorAll(".latex, .hint").forEach((added) => added.remove());
  if (isEmpty) page.append(element("p", { className: "hint" }, NO_QUESTIONS));
  questionsIn(page).forEach((section, i) => {
    const { label } = questions[i];
    const button = element("button", { className: "latex", ariaLabel: `LaTeX of question ${label}` }, "LaTeX");
    button.onclick = () => onLatex(label);
    section.prepend(button);
  });
  outdated(null);
}

/** A section that has not changed stays as it is, folded or not: setting MathML again is slow. */
function update(fresh) {
  const sections = [...fresh.children];
  for (const section of sections) asWritten.set(section, section.outerHTML);
  const shown = page.querySelector(".bnsym");
  if (!shown) return page.replaceChildren(fresh);
  const old = [...shown.children];
  const isSame = (a, b) => asWritten.get(a) === asWritten.get(b);
  let next = null; // the first of those at the end that stay
  while (sections.length && old.length && isSame(sections.at(-1), old.at(-1))) {
    sections.pop();
    next = old.pop();
  }
  sections.forEach((section, i) => {
    if (!old[i]) shown.insertBefore(section, next);
    else if (!isSame(section, old[i])) old[i].replaceWith(section);
  });
  for (const section of old.slice(sections.length)) section.remove();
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
