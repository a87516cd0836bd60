// Runs a module of this repository under Pyodide: node pyodide.js MODULE FOLDER
import { fileURLToPath } from "node:url";
import { loadPyodide } from "pyodide";

const [module, folder] = process.argv.slice(2);
const python = await loadPyodide();
python.mountNodeFS("/repository", fileURLToPath(new URL("../..", import.meta.url)));
python.mountNodeFS("/folder", folder);
python.runPython(`
import runpy, sys
sys.path.insert(0, "/repository")
sys.argv[1:], sys.dont_write_bytecode = ["/folder"], True
runpy.run_module(${JSON.stringify(module)}, run_name="__main__")
`);
