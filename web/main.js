// Loads the viewer, and hands it the address and the user's files.

import { element, fail, page } from "./host.js";

const canvas = /** @type {HTMLCanvasElement} */ (element("board"));
const picker = /** @type {HTMLInputElement} */ (element("picker"));

/** A larger file would not leave the page room for its cells. */
const MOST_BYTES = 2 ** 29;

/** The viewer reads pasted text while the page waits, and a file in the background. */
const LONGEST_PASTE = 2 ** 20;

/** With Ctrl, the browser would reload the page, or take the focus from it. egui sees to O and S. */
const SHORTCUTS = ["e", "f", "k", "r"];

/** @param {(name: string, bytes: Uint8Array) => boolean} addFile */
function listenForFiles(addFile) {
  /** @param {Iterable<File> | null} files */
  async function take(files) {
    // Rule files come first, since the pattern may need them.
    const isRule = (/** @type {File} */ file) => /\.(rule|table|tree)$/i.test(file.name);
    const sorted = [...(files ?? [])].sort((a, b) => Number(isRule(b)) - Number(isRule(a)));
    for (const file of sorted) {
      try {
        if (file.size > MOST_BYTES) throw new Error("it is over 512 MiB");
        const bytes = new Uint8Array(await file.arrayBuffer());
        if (addFile(file.name, bytes)) page.givenFile = file.name;
      } catch (cause) {
        alert(`Cannot read ${file.name}: ${cause instanceof Error ? cause.message : cause}`);
      }
    }
  }

  /**
   * egui would take the event for its own.
   * @param {Event} event
   * @param {DataTransfer | null} data
   */
  function intercept(event, data) {
    const text = data?.getData("text/plain") ?? "";
    const isLong = text.length > LONGEST_PASTE;
    if (!data || !(isLong || data.types.includes("Files"))) return;
    event.preventDefault();
    event.stopPropagation();
    take(isLong ? [new File([text], "the clipboard")] : data.files);
  }

  picker.addEventListener("change", async () => {
    await take(picker.files);
    // The same file can then be picked again.
    picker.value = "";
  });
  addEventListener("dragover", (event) => intercept(event, event.dataTransfer), true);
  addEventListener("drop", (event) => intercept(event, event.dataTransfer), true);
  addEventListener("paste", (event) => intercept(event, event.clipboardData), true);
}

/** A board in another page has a way out to the whole viewer. */
function offerTheWholeViewer() {
  const embedding = /(?<=[?&#])embed=(?!0)[^&#]*/;
  const link = /** @type {HTMLAnchorElement} */ (element("whole"));
  link.href = location.href.replace(embedding, "");
  link.hidden = !embedding.test(location.href);
  return !link.hidden;
}

/** For the report of a benchmark. */
async function describeAdapter() {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  const { vendor, architecture, description } = adapter?.info ?? {};
  if (adapter) page.adapter = `adapter ${vendor} ${architecture} ${description}`.trim();
}

/** @param {KeyboardEvent} event */
function keepShortcut(event) {
  if ((event.ctrlKey || event.metaKey) && SHORTCUTS.includes(event.key)) event.preventDefault();
}

async function main() {
  if (!("Suspending" in WebAssembly)) {
    fail("teem needs WebAssembly's JavaScript Promise Integration, which this browser lacks. Chrome has it from 137.");
    return;
  }
  const isEmbedded = offerTheWholeViewer();
  const teem = await import("./teem.js");
  await teem.default();
  listenForFiles(teem.addFile);
  describeAdapter();
  // An embedded board must not take the keys, or scroll its page to itself.
  canvas.tabIndex = 0;
  if (!isEmbedded) {
    canvas.focus();
    addEventListener("keydown", keepShortcut, true);
  }
  await teem.start(canvas, location.search + location.hash);
}

// A finger also sends a touch, and only by that can the viewer tell it from a mouse.
addEventListener("pointerdown", (event) => event.pointerType === "touch" && event.stopPropagation(), true);
canvas.addEventListener("webglcontextlost", () => fail("The graphics device was lost."));
element("again").addEventListener("click", () => location.reload());
addEventListener("beforeunload", (event) => page.hasUnsavedDrawing && event.preventDefault());
addEventListener("hashchange", () => location.reload());
addEventListener("error", (event) => fail(`teem has stopped: ${event.message}`));
addEventListener("unhandledrejection", (event) => fail(`teem has stopped: ${event.reason}`));
main();
