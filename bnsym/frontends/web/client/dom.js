// Small helpers. Only HTML that bnsym's renderer wrote is ever given to innerHTML: all else is text.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const option = (value, text = value) => element("option", { value }, text);

/** The cause of an error from Python, and what to do about it. */
export function inWords({ cause, fix, file, line }) {
  const place = line ? `${file ? `${file}, line` : "Line"} ${line}: ` : "";
  const sentence = place ? cause : cause[0].toUpperCase() + cause.slice(1);
  return `${place}${sentence}. ${fix ?? ""}`.trim();
}

export function showProblem(box, words) {
  box.textContent = words ?? "";
  box.hidden = !words;
}

/** The section of each question in a page of solutions, in order. */
export const questionsIn = (page) => page.querySelectorAll("section.part, section:not(.exercise):has(> h2)");
