// Gives each example of the course a Run button, which makes it editable in place.
import { call, element, loading, stop } from "./engine.js";

const isChapter = /\/course\/[^/]*$/.test(location.pathname);
const blocks = [...document.querySelectorAll(isChapter ? ".highlight-pycon" : ":not(*)")].map(
  prepare,
);
let active = null;

loading.addEventListener("progress", ({ detail }) => {
  if (active)
    active.status.textContent =
      detail < 0.95 ? `Loading Python: ${Math.round(100 * detail)}%` : "Running…";
});

function prepare(shown) {
  const lines = shown.textContent.split("\n").filter((line) => /^(>>>|\.\.\.) /.test(line));
  const value = lines.map((line) => line.slice(4)).join("\n");
  const block = {
    shown,
    hasRun: false,
    editor: element("textarea", {
      value,
      rows: lines.length + 1,
      spellcheck: false,
      wrap: "off",
      ariaLabel: "Python code",
    }),
    button: element("button", { type: "button" }, "Run"),
    restore: element("button", { type: "button", hidden: true }, "Restore"),
    status: element("span", { role: "status" }),
    output: element("div", { className: "output", ariaLive: "polite" }),
  };
  block.button.onclick = () => (block === active ? stop("Stopped.") : run(block));
  block.restore.onclick = () => {
    block.editor.value = value;
    block.editor.replaceWith(shown);
    block.output.replaceChildren();
    block.status.textContent = "";
    block.restore.hidden = true;
    block.button.focus();
    for (const each of blocks.slice(blocks.indexOf(block))) each.hasRun = false;
  };
  block.editor.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !active) run(block);
  };
  shown.after(
    element(
      "div",
      { className: "example" },
      block.button,
      " ",
      block.restore,
      block.status,
      block.output,
    ),
  );
  return block;
}

async function run(block) {
  if (block.shown.isConnected) block.shown.replaceWith(block.editor);
  block.restore.hidden = false;
  setActive(block, "Running…");
  try {
    // An example builds on those above it, so any that have not run go first.
    for (const earlier of blocks.slice(0, blocks.indexOf(block))) {
      if (!earlier.hasRun) await call("run", earlier.editor.value);
      earlier.hasRun = true;
    }
    const { text, pictures } = await call("run", block.editor.value);
    // What comes below may depend on what has just changed.
    blocks.forEach((each, i) => (each.hasRun = i <= blocks.indexOf(block)));
    const images = pictures.map(({ svg, alt }) =>
      element("img", { alt, src: `data:image/svg+xml,${encodeURIComponent(svg)}` }),
    );
    block.output.replaceChildren(...(text ? [element("pre", {}, text)] : []), ...images);
    setActive(null);
    block.status.textContent = "Done. Edit the code, and run it again.";
  } catch (error) {
    for (const each of blocks) each.hasRun = false; // Python has lost its variables.
    block.output.replaceChildren();
    setActive(null);
    block.status.textContent = error.message;
  }
}

function setActive(block, status) {
  active = block;
  for (const each of blocks) {
    each.button.disabled = block !== null && each !== block;
    each.button.textContent = each === block ? "Stop" : "Run";
    each.status.textContent = each === block ? status : "";
  }
}
