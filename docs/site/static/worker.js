// Runs Python and purenn off the page's thread, so that the page never freezes.
import { loadPyodide } from "./pyodide/pyodide.mjs";

const BYTES_TO_LOAD = 12_400_000; // Near enough for a progress bar.
let loaded = 0;

// Pyodide reports no progress, so count the bytes that it fetches.
const plainFetch = self.fetch;
self.fetch = async (...request) => {
  const response = await plainFetch(...request);
  count(response.clone().body.getReader());
  return response;
};

async function count(reader) {
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    loaded += part.value.length;
    self.postMessage({ progress: Math.min(loaded / BYTES_TO_LOAD, 0.99) });
  }
}

async function start() {
  const python = await loadPyodide();
  for (const name of ["purenn.zip", "page.zip"]) {
    const response = await fetch(new URL(`../${name}`, import.meta.url));
    if (!response.ok) throw new Error(`${name} is missing from the site.`);
    python.FS.writeFile(`/tmp/${name}`, new Uint8Array(await response.arrayBuffer()));
  }
  python.runPython("import sys; sys.path += ['/tmp/purenn.zip', '/tmp/page.zip']");
  return python.pyimport("bridge").call;
}

const ready = start();

self.onmessage = async ({ data: { id, request } }) => {
  try {
    self.postMessage({ id, ...JSON.parse((await ready)(JSON.stringify(request))) });
  } catch (error) {
    self.postMessage({ id, error: error.message.trim().split("\n").at(-1) });
  }
};
