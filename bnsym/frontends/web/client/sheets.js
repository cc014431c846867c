// Which sheet is open. An example, a link or a file is opened beside the user's sheets, and never in place of one.
import { byId, element, inWords, option } from "./dom.js";
import * as python from "./python.js";
import * as status from "./status.js";
import * as store from "./store.js";

const LINK = "#sheet=";
const BLANK = "# Type a network and a question, such as\n#   A -> B -> C\n#   A _|_ C | B\n\n";
const NAMELESS = { new: "Untitled", linked: "From a link" };
const LARGEST_FILE = 200_000_000; // bytes; bnsym's own limit is below this, and is told with its reason

let examples, editor, onOpen, onProblem;
let current; // {id, name, text}; it has no id until it is changed, and an example has its `example`

export const name = () => current.name;

export function start(data, settings) {
  ({ editor, onOpen, onProblem } = settings);
  examples = data.examples;
  byId("sheets").onchange = ({ target }) => choose(target.value);
  byId("new").onclick = () => (open({ name: NAMELESS.new, text: BLANK }), editor.focusAtEnd());
  byId("delete").onclick = () => removeCurrent(data.first);
  byId("share").onclick = async () => status.say(await status.copy(link(), "Copied a link that holds this sheet."));
  byId("open").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => openFiles([...target.files]).then(() => (target.value = ""));
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", dropped, { capture: true });
  addEventListener("hashchange", openLink);
  store.onSheetChange(changedElsewhere);
  openLink() || choose(sessionChoice() ?? store.setting("open"), data.first);
}

/** Called at each keystroke, so that nothing is ever unsaved. */
export function edited(text) {
  if (text === current.text) return;
  const isNew = !current.id;
  current = { id: current.id ?? store.newId(), name: current.name, text };
  const isKept = store.save(current);
  onbeforeunload = isKept ? null : (event) => event.preventDefault();
  if (!isKept) status.say("This browser cannot keep the sheet. Use Export to download it.");
  if (isNew) noteChoice();
}

export function titled(title) {
  if (title && title !== current.name) {
    current.name = title;
    if (current.id) store.save(current);
    drawMenu();
  }
  document.title = `${current.name} · bnsym`;
}

function open(sheet) {
  if (onbeforeunload && !confirm("This browser could not keep the sheet that is open. Leave it?")) return drawMenu();
  onbeforeunload = null;
  current = sheet;
  status.say(""); // it was about the last sheet
  noteChoice();
  onOpen(sheet.text);
}

/** A choice is the id of a stored sheet, or the name of an example. */
function choose(choice, otherwise = null) {
  const stored = choice && store.sheet(choice);
  const example = Object.hasOwn(examples, choice) ? choice : otherwise;
  if (stored) open(stored);
  else if (example) open({ example, name: examples[example].title || example, text: examples[example].text });
}

// Each tab comes back to its own sheet, and a new tab opens the latest.
const sessionChoice = () => history.state?.choice;

function noteChoice() {
  const choice = current.id ?? current.example;
  if (choice) store.remember("open", choice);
  if (!current.isFromLink) history.replaceState({ choice }, "", location.pathname + location.search);
  drawMenu();
}

function drawMenu() {
  const own = store.sheets().map(({ id, name, text, savedAt }) => {
    const day = new Date(savedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const opening = Object.values(NAMELESS).includes(name) && text.match(/^[^#\s].{0,29}/mu);
    return option(id, id === current.id ? name : `${name}${opening ? `: ${opening}` : ""} (${day})`);
  });
  const ready = Object.entries(examples).map(([key, { title }]) => option(key, title || key));
  const choice = current.example ?? (current.id && store.sheet(current.id) ? current.id : "");
  byId("sheets").replaceChildren(
    ...(choice ? [] : [option("", current.name)]),
    ...(own.length ? [element("optgroup", { label: "Your sheets" }, ...own)] : []),
    element("optgroup", { label: "Examples" }, ...ready),
  );
  byId("sheets").value = choice;
  byId("delete").hidden = !current.id;
}

function removeCurrent(otherwise) {
  if (!confirm(`Delete “${current.name}” from this browser? It cannot be undone.`)) return;
  store.remove(current.id);
  onbeforeunload = null;
  choose(store.sheets()[0]?.id, otherwise);
}

function changedElsewhere(id) {
  const stored = id === current.id && store.sheet(id);
  if (stored && stored.text !== current.text) {
    current = stored;
    editor.replace(stored.text);
  }
  drawMenu();
}

function link() {
  // Mail and Markdown would end the link at a bracket or a full stop.
  const escape = (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  const encoded = encodeURIComponent(current.text.toWellFormed()).replace(/[!'()*._~]/g, escape);
  return `${location.origin}${location.pathname}${LINK}${encoded}`;
}

function openLink() {
  if (!location.hash.startsWith(LINK)) return false;
  // A + stays a +, as in P(+A). A bare %, as in 80%, stays too.
  const escaped = location.hash.slice(LINK.length).replaceAll("+", "%2B").replaceAll("&", "%26");
  const text = new URLSearchParams(`sheet=${escaped}`).get("sheet").replace(/\r\n?/g, "\n");
  open({ name: NAMELESS.linked, text, isFromLink: true });
  if (store.sheets().length) status.say("Opened the sheet in the link. Your own are still in the menu.");
  return true;
}

function dropped(event) {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  event.stopPropagation();
  openFiles([...event.dataTransfer.files]);
}

async function openFiles(files) {
  for (const file of files) {
    const { result, error } = await textOf(file);
    if (error) onProblem(`${file.name} was not opened. ${inWords(error)}`);
    if (!result) continue;
    if (result.is_cases) {
      editor.replace(`${current.text.trimEnd()}\n\n${result.text}\n`);
      status.say(`Added the cases in ${file.name} to the sheet. Below them, ask learn.`);
    } else {
      const sheet = { id: store.newId(), name: file.name, text: result.text };
      const isKept = store.save(sheet);
      open(sheet);
      status.say([`Opened ${file.name}.`, ...result.notes, isKept ? "" : "This browser cannot keep it."].join(" "));
    }
  }
}

function textOf(file) {
  if (file.size > LARGEST_FILE) return { error: { cause: "it is too large" } };
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onerror = () => resolve({ error: { cause: "it cannot be read", fix: "Give a file, not a folder." } });
    reader.onload = () => resolve(python.ask("open_file", { name: file.name, data: reader.result.split(",")[1] ?? "" }));
    reader.readAsDataURL(file.slice());
  });
}
