// Colours for the lines in view. Python is asked about each line once, and again when the nodes have changed.
import { StateEffect } from "@codemirror/state";
import { Decoration, ViewPlugin } from "@codemirror/view";
import * as python from "./python.js";

const arrived = StateEffect.define();
let known = new Map(); // the text of a line, and its [start, end, kind]
let nodes = [];

/** Python counts characters, and JavaScript counts some of them twice. */
export const inUtf16 = (text, offset) => [...text].slice(0, offset).join("").length;

export function setNodes(view, names, highlights = []) {
  if (JSON.stringify(names) === JSON.stringify(nodes)) return;
  [nodes, known] = [names, new Map(highlights)];
  view.dispatch({ effects: arrived.of() });
}

function linesInView({ state, viewport }) {
  const [first, last] = [viewport.from, viewport.to].map((offset) => state.doc.lineAt(offset).number);
  return Array.from({ length: last - first + 1 }, (_, i) => state.doc.line(first + i)).filter((line) => line.text);
}

function marksOf({ text, from }) {
  return known.get(text).map(([start, end, kind]) => {
    return Decoration.mark({ class: `token-${kind}` }).range(from + inUtf16(text, start), from + inUtf16(text, end));
  });
}

class Highlighter {
  decorations = Decoration.none;

  constructor(view) {
    this.draw(view);
  }

  update(update) {
    const hasNews = update.transactions.some(({ effects }) => effects.some((effect) => effect.is(arrived)));
    this.decorations = this.decorations.map(update.changes);
    if (update.docChanged || update.viewportChanged || hasNews) this.draw(update.view);
  }

  /** The old colours stay until all the new ones are known, so nothing flickers. */
  async draw(view) {
    const [shown, asked] = [linesInView(view), known];
    const lines = [...new Set(shown.map((line) => line.text))].filter((text) => !known.has(text));
    if (!lines.length) {
      this.decorations = Decoration.set(shown.flatMap(marksOf));
      return;
    }
    const { result } = await python.ask("highlight", { lines, nodes });
    if (!result) return;
    lines.forEach((text, i) => asked.set(text, result[i]));
    view.dispatch({ effects: arrived.of() });
  }
}

export const highlighting = ViewPlugin.fromClass(Highlighter, { decorations: (plugin) => plugin.decorations });
