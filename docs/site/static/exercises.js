// Gives each exercise an editor, and a Check button that asks the marker.
import { editor } from "./editor.js";
import { download, element, saved } from "./page.js";
import { KEYS, Panel } from "./panel.js";

const VERDICTS = {
  right: "Right.",
  wrong: "Not right yet.",
  todo: "Write it in the editor first.",
};

/** The student's code for the exercises of all chapters, by name. */
const written = () => JSON.parse(saved.get("exercises") ?? "{}");

export function exercises(tasks) {
  for (const task of tasks) {
    const [firstLine, name] = task.textContent.match(/^(?:def|class) (\w+).*/);
    const panel = new Panel("exercise");
    const check = () =>
      panel.run("exercises.check", [name, written()], ({ status, message }) => {
        panel.add({ text: message, className: status === "wrong" ? "error" : "" });
        return VERDICTS[status];
      });
    const keep = (text) => {
      const isEmpty = ["", firstLine].includes(text.trim());
      saved.set("exercises", JSON.stringify({ ...written(), [name]: isEmpty ? undefined : text }));
      panel.say(""); // The last mark was for other code.
    };
    const view = editor(written()[name] ?? `${firstLine}\n    `, `Your ${name}`, keep, check);
    panel.button("Check", check);
    panel.button("Run", () => panel.run("exercises.try_out", [name, written()]));
    panel.button("Download all", () =>
      panel.run("exercises.practice_file", [written()], (text) => {
        download("my_network.py", text);
        return "To mark that file, run: purenn check my_network.py";
      }),
    );
    const box = element("div", { className: "editor" }, view.dom, element("small", {}, KEYS));
    task.after(box, panel.element);
  }
}
