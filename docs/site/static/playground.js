// The playground's controls, and the loop that keeps Python in step with them.
import { call, element, loading } from "./engine.js";
import { clicked } from "./plots.js";
import { bare, part, show } from "./scene.js";
import { MOST_POINTS, extras, form, fromAddress, read, toAddress } from "./settings.js";

const MOST_BYTES = 2_000_000;
const state = { running: false, busy: false, due: false, steps: 0, cursor: null, scene: bare([]) };
const isDrawing = () => form.elements.data.value === "drawn";

function say(message) {
  part("message").textContent = message.charAt(0).toUpperCase() + message.slice(1);
}

function setRunning(running) {
  state.running = running;
  part("run").textContent = running ? "Pause" : "Run";
}

/** Ask for a frame. Only one is ever on its way, so a click never waits in a queue. */
async function refresh(message = "") {
  say(message);
  form.dataset.source = form.elements.data.value;
  part("noise").textContent = form.elements.noise.value;
  part("network").tabIndex = isDrawing() ? 0 : -1;
  state.due = true;
  if (state.busy) return;
  state.busy = true;
  while (state.due || state.running || state.steps) {
    const action = state.running ? "run" : state.steps ? "step" : "show";
    Object.assign(state, { due: false, steps: Math.max(0, state.steps - 1) });
    try {
      const settings = read(); // If a control is at fault, the last scene stays.
      state.scene = await call("frame", settings, action).catch((error) => {
        state.scene = bare(isDrawing() ? extras.points : []);
        throw error;
      });
      if (state.scene.hasBlownUp)
        throw new Error("the loss blew up. Lower the learning rate, and Reset.");
    } catch (error) {
      if (state.due) continue; // The settings have changed since.
      say(error.message);
      setRunning(false);
      state.steps = 0;
    }
    part("loading").hidden = true;
    show(state.scene, isDrawing() && state.cursor);
  }
  state.busy = false;
}

function changed() {
  toAddress();
  refresh();
}

function restore() {
  const wrong = fromAddress();
  refresh(
    wrong.length ? `the address has a value that cannot be used for: ${wrong.join(", ")}.` : "",
  );
}

async function open(file) {
  if (!file) return;
  try {
    if (file.size > MOST_BYTES)
      throw new Error(`${file.name} is over the playground's limit of 2 MB.`);
    const { columns, numbers, chosen } = await call("open_table", file.name, [
      ...new Uint8Array(await file.arrayBuffer()),
    ]);
    for (const [name, options] of Object.entries({ x: numbers, y: numbers, target: columns })) {
      form.elements[name].replaceChildren(...options.map((column) => new Option(column, column)));
      form.elements[name].value = chosen[name];
    }
    Object.assign(extras, { file: chosen.file, uploads: extras.uploads + 1 });
    form.elements.data.value = "file";
    changed();
  } catch (error) {
    say(error.message);
  }
}

function place(point) {
  if (!isDrawing() || point.some((value) => Math.abs(value) > 1)) return;
  if (extras.points.length >= MOST_POINTS) return say(`there is room for ${MOST_POINTS} points.`);
  const rounded = point.map((value) => Math.round(100 * value) / 100);
  extras.points = [...extras.points, [...rounded, Number(part("class").value)]];
  changed();
}

part("run").onclick = () => {
  setRunning(!state.running);
  refresh();
};
part("step").onclick = () => {
  setRunning(false);
  state.steps += 1;
  refresh();
};
part("reset").onclick = () => {
  setRunning(false);
  extras.resets += 1;
  refresh();
};
part("file").onclick = () => (part("file").value = ""); // So a mended file can be chosen again.
part("clear").onclick = () => {
  extras.points = [];
  changed();
};
part("download").onclick = async () => {
  try {
    const href = URL.createObjectURL(
      new Blob([await call("model_file")], { type: "application/json" }),
    );
    element("a", { href, download: "model.json" }).click();
  } catch (error) {
    say(error.message);
  }
};
part("network").onclick = (event) => place(clicked(event));
part("network").onkeydown = (event) => {
  const move = {
    ArrowLeft: [-1, 0],
    ArrowRight: [1, 0],
    ArrowUp: [0, 1],
    ArrowDown: [0, -1],
    Enter: [0, 0],
  }[event.key];
  if (!move || !isDrawing()) return;
  event.preventDefault();
  state.cursor = (state.cursor ?? [0, 0]).map((value, i) =>
    Math.max(-1, Math.min(1, value + move[i] / 10)),
  );
  if (event.key === "Enter") place(state.cursor);
  show(state.scene, state.cursor);
};
form.onsubmit = (event) => event.preventDefault();
form.onchange = ({ target }) => (target === part("file") ? open(target.files[0]) : changed());
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  part("file").files = event.dataTransfer.files;
  open(event.dataTransfer.files[0]);
};
loading.addEventListener("progress", ({ detail }) => {
  part("loading").hidden = false;
  part("progress").value = detail;
});
show(state.scene);
restore();
