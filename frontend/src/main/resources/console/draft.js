// What the tab keeps of the editor, through a reload and a sign-in that ends. It belongs to one account, and goes when another signs in.

/** @typedef {{user: string, text?: string, database?: string, cursor?: {row: number, column: number}}} Draft */

const KEY = `varve.draft:${location.pathname}`;

/** @returns {Draft | null} */
export function draft() {
  return JSON.parse(sessionStorage.getItem(KEY) ?? 'null');
}

/** @param {Partial<Draft>} change */
export function keepDraft(change) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ ...draft(), ...change }));
  } catch {
    // A text too long for the browser to keep can still be edited.
  }
}

/** @param {string} user */
export function claimDraft(user) {
  if (draft()?.user !== user) {
    dropDraft();
    keepDraft({ user });
  }
}

export function dropDraft() {
  sessionStorage.removeItem(KEY);
}
