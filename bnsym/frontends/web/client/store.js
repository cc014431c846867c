// What survives a reload. Each sheet has a key of its own, so two tabs cannot overwrite each other's other sheets.

const SHEET = "bnsym.sheet.";
const SETTING = "bnsym.setting.";

/** A browser may forbid storage, or have no room left. */
function attempt(action, otherwise) {
  try {
    return action();
  } catch {
    return otherwise;
  }
}

const read = (key) => attempt(() => JSON.parse(localStorage.getItem(key)), null);
const write = (key, value) => attempt(() => (localStorage.setItem(key, JSON.stringify(value)), true), false);

export const setting = (name) => read(SETTING + name);
export const remember = (name, value) => write(SETTING + name, value);

export const sheet = (id) => read(SHEET + id);
export const remove = (id) => attempt(() => localStorage.removeItem(SHEET + id));
/** Returns whether it was kept. */
export const save = ({ id, name, text }) => write(SHEET + id, { version: 1, id, name, text, savedAt: Date.now() });

/** The latest first. */
export function sheets() {
  const keys = attempt(() => Object.keys(localStorage), []).filter((key) => key.startsWith(SHEET));
  return keys.map(read).filter(Boolean).sort((a, b) => b.savedAt - a.savedAt);
}

export const newId = () => `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`;

/** Of a change that another tab made. */
export function onSheetChange(listener) {
  addEventListener("storage", ({ key }) => key?.startsWith(SHEET) && listener(key.slice(SHEET.length)));
}
