// The page's end of the worker, which starts on first use.
let worker = null;
let lastId = 0;
const waiting = new Map();

/** Fires "progress", with a `detail` from 0 to 1, while Python loads. */
export const loading = new EventTarget();

/** Call one of the functions in bridge.py. Its errors arrive as rejections. */
export function call(name, ...parameters) {
  return new Promise((resolve, reject) => {
    if (location.protocol === "file:") {
      throw new Error("Python needs this folder to be served: run python -m http.server in it.");
    }
    worker ??= start();
    waiting.set(++lastId, { resolve, reject });
    worker.postMessage({ id: lastId, request: [name, parameters] });
  });
}

/** End Python, whatever it is doing. The next call starts it afresh. */
export function stop(reason) {
  worker?.terminate();
  worker = null;
  for (const { reject } of waiting.values()) reject(new Error(reason));
  waiting.clear();
}

function start() {
  const started = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  started.onerror = () => stop("Python could not be loaded.");
  started.onmessage = ({ data }) => {
    if ("progress" in data) {
      loading.dispatchEvent(new CustomEvent("progress", { detail: data.progress }));
      return;
    }
    const caller = waiting.get(data.id);
    waiting.delete(data.id);
    if ("error" in data) caller?.reject(new Error(data.error));
    else caller?.resolve(data.value);
  };
  return started;
}

/** A new element. Its children are elements or text, and text is never parsed. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
