// Gives each example of a chapter a Run button, and makes it editable in place.
import { editor } from "./editor.js";
import { element, saved } from "./page.js";
import { KEYS, Panel } from "./panel.js";

export function examples(blocks) {
  const earlier = [];
  for (const shown of blocks) {
    const lines = shown.textContent.split("\n").filter((line) => /^(>>>|\.\.\.)( |$)/.test(line));
    const original = lines.map((line) => line.slice(4)).join("\n");
    example(shown, original, [...earlier]);
    // One that is there to show an error is nothing to build on.
    earlier.push(shown.textContent.includes("Traceback (most recent") ? "" : original);
  }
}

function example(shown, original, earlier) {
  const panel = new Panel("example");
  const key = `example/${original}`;
  const help = `${KEYS} Your changes count for this example only.`;
  let [view, box] = [null, null];

  function open() {
    if (view) return;
    view = editor(saved.get(key) || original, "Python code", (text) => saved.set(key, text), run);
    box = element("div", { className: "editor" }, view.dom, element("small", {}, help));
    shown.replaceWith(box);
    [edit.hidden, restore.hidden] = [true, false];
  }

  // The book's own pictures of this example must not pass for the result of a run.
  const pictures = [];
  for (let p = shown.nextElementSibling; p?.matches("p:has(> img)"); p = p.nextElementSibling)
    pictures.push(p);

  function run() {
    open();
    for (const picture of pictures) picture.hidden = true;
    return panel.run("examples.run", [view.state.doc.toString(), earlier]);
  }

  const start = panel.button("Run", run);
  const edit = panel.button("Edit", () => {
    open();
    view.focus();
  });
  const restore = panel.button("Restore", () => {
    saved.set(key, "");
    view.destroy();
    view = null;
    box.replaceWith(shown);
    for (const picture of pictures) picture.hidden = false;
    panel.output.replaceChildren();
    panel.say("");
    [edit.hidden, restore.hidden] = [false, true];
    start.focus();
  });
  restore.hidden = true;
  shown.after(panel.element);
  if (saved.get(key)) open();
}
