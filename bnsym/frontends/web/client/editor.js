// The editor. Its colours, completions and errors all come from Python, which has the one grammar.
import { acceptCompletion, autocompletion, moveCompletionSelection, selectedCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, insertNewline, isolateHistory, undo } from "@codemirror/commands";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { drawSelection, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { byId, element } from "./dom.js";
import { highlighting, inUtf16 } from "./highlighting.js";
import * as python from "./python.js";

const SIGNS = [" -> ", " _|_ ", " | ", "P(", ")", "+", "~", " = ", ", "]; // which a phone's keyboard hides

async function complete({ state, pos, explicit }) {
  const line = state.doc.lineAt(pos);
  const typed = state.sliceDoc(line.from, pos);
  if (/^\s*>|#/.test(typed) || (!explicit && !/[\p{L}"=]$/u.test(typed))) return null;
  const { result } = await python.ask("complete", { above: state.sliceDoc(0, line.from), line: typed });
  if (!result || (!explicit && !result.word && !/[(,]\s*\S+=$/.test(typed))) return null;
  const options = result.choices.filter((label) => label !== result.word).map((label) => ({ label }));
  return { from: pos - result.word.length, options, filter: false };
}

/** Nothing is selected until Tab or an arrow says so: Enter after `A -> B` must not make it Burglary. */
function takeCompletion(view) {
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

export function createEditor(onChange) {
  const extensions = [
    lineNumbers(),
    lintGutter(),
    history(),
    drawSelection(),
    highlighting,
    autocompletion({ override: [complete], selectOnOpen: false, icons: false, interactionDelay: 0 }),
    keymap.of([
      { key: "Tab", run: takeCompletion },
      { key: "Enter", run: insertNewline },
      ...defaultKeymap,
      ...historyKeymap,
      ...searchKeymap,
    ]),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": "The sheet" }),
    EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString())),
  ];
  byId("editor").replaceChildren();
  const view = new EditorView({ parent: byId("editor") });
  for (const sign of SIGNS) {
    const onclick = () => (view.dispatch(view.state.replaceSelection(sign)), view.focus());
    const onpointerdown = (event) => event.preventDefault(); // or the keyboard would close
    byId("signs").append(element("button", { onclick, onpointerdown, tabIndex: -1 }, sign.trim()));
  }

  function offsetOf({ line, column }) {
    const found = view.state.doc.line(Math.min(line, view.state.doc.lines));
    return found.from + inUtf16(found.text, column - 1);
  }

  function moveTo(anchor) {
    view.dispatch({ selection: { anchor }, scrollIntoView: true });
    view.focus();
  }

  return {
    view,
    text: () => view.state.doc.toString(),
    /** With a history of its own, so that undo cannot bring another sheet into this one. */
    open(doc) {
      view.setState(EditorState.create({ doc, extensions }));
      view.dispatch({ effects: EditorView.scrollIntoView(0) });
    },
    undo: () => undo(view),
    focusAtEnd: () => moveTo(view.state.doc.length),
    goTo: (place) => moveTo(offsetOf(place)),

    /** Changes only the stretch that differs, as one step to undo. */
    replace(text) {
      const old = view.state.doc.toString();
      let from = 0;
      let kept = 0;
      while (from < Math.min(old.length, text.length) && old[from] === text[from]) from++;
      while (kept < Math.min(old.length, text.length) - from && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
      view.dispatch({
        changes: { from, to: old.length - kept, insert: text.slice(from, text.length - kept) },
        effects: EditorView.scrollIntoView(from),
        annotations: isolateHistory.of("full"),
      });
    },

    mark(error) {
      const marks = [];
      if (error?.line) {
        const from = offsetOf(error);
        const to = view.state.wordAt(from)?.to ?? Math.min(from + 1, view.state.doc.lineAt(from).to);
        marks.push({ from, to, severity: "error", message: `${error.cause}. ${error.fix}` });
      }
      view.dispatch(setDiagnostics(view.state, marks));
    },
  };
}
