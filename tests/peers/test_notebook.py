from nbclient import NotebookClient
from nbformat import v4

CELLS = {
    "from purenn import *\nnet = Network.random([2, 2, 1])\nnet": set(),
    "Matrix([[1, 2]])": set(),
    "draw(net)": {"image/svg+xml"},
    "explain(net, [1, 0], [1])": {"text/html"},
}


def test_pictures_and_worksheets_show_themselves_and_the_rest_stays_plain():
    notebook = v4.new_notebook(cells=[v4.new_code_cell(source) for source in CELLS])
    NotebookClient(notebook, timeout=120).execute()
    shown = [set(cell.outputs[-1].data) - {"text/plain"} for cell in notebook.cells]
    assert shown == list(CELLS.values())
