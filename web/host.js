// What the Rust code asks of the page. Text from a link or a file only ever goes into `textContent` and attributes.

/** @param {string} id */
export function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page lacks #${id}`);
  return found;
}

// Threads, for crates/core/src/platform/browser/threads.rs.

/** A message comes after any input and drawing that is due, and without the delay of a timer. */
const turns = new MessageChannel();
/** @type {(() => void)[]} */
const awaitingTurns = [];
turns.port1.onmessage = () => {
  if (!hasFailed) awaitingTurns.shift()?.();
};

/** @returns {Promise<void>} */
export function nextTurn() {
  return new Promise((resume) => {
    awaitingTurns.push(resume);
    turns.port2.postMessage(null);
  });
}

/** @type {Set<() => void>} */
const sleepers = new Set();
const LONGEST_TIMER = 2 ** 31 - 1;

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
export function bell(milliseconds) {
  return new Promise((resume) => {
    const wake = () => {
      clearTimeout(timer);
      sleepers.delete(wake);
      nextTurn().then(resume);
    };
    const timer = setTimeout(wake, Math.min(milliseconds, LONGEST_TIMER));
    sleepers.add(wake);
  });
}

export function ring() {
  sleepers.forEach((wake) => wake());
}

// Files, for crates/core/src/platform/browser/files.rs.

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  // A browser does not say when it has read it.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {string} key */
export function kept(key) {
  try {
    return localStorage.getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {string} text
 */
export function keep(key, text) {
  try {
    localStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}

// The viewer, for src/viewer/page.rs and src/viewer/common/platform/browser.rs.

/** What the viewer and `main.js` tell each other. */
export const page = {
  /** @type {string | undefined} */
  givenFile: undefined,
  /** @type {string | undefined} */
  graphics: undefined,
  adapter: "no WebGPU adapter",
  hasUnsavedDrawing: false,
};

let hasFailed = false;

/**
 * Only the first failure is shown, since any others follow from it. It also stops the threads.
 * @param {string} message
 */
export function fail(message) {
  if (hasFailed) return;
  hasFailed = true;
  page.hasUnsavedDrawing = false;
  element("cause").textContent = message;
  element("failure").hidden = false;
  element("loading").hidden = true;
}

export function takeGivenFile() {
  const name = page.givenFile;
  page.givenFile = undefined;
  return name;
}

export function pickFile() {
  element("picker").click();
}

/** @param {string} title */
export function setTitle(title) {
  document.title = title;
}

export function ownPage() {
  return location.origin + location.pathname;
}

/** @param {string} link */
export function showLink(link) {
  history.replaceState(null, "", link);
}

/** @param {string} name */
export function noteGraphics(name) {
  page.graphics = name;
}

/** @param {boolean} hasOne */
export function noteUnsavedDrawing(hasOne) {
  page.hasUnsavedDrawing = hasOne;
}

export function graphics() {
  return page.graphics;
}

export function describeMachine() {
  return `${navigator.userAgent}\n${navigator.hardwareConcurrency} cores, ${page.adapter}`;
}

/** @param {string} text It is empty until there is a board. */
export function describeCanvas(text) {
  if (!text || element("board").ariaLabel === text) return;
  element("board").ariaLabel = text;
  element("loading").hidden = true;
}
