"""The worker's one way into Python: a request as JSON, and its answer as JSON."""

from __future__ import annotations

import json

import examples
import playground

from purenn import PurennError

FUNCTIONS = [
    examples.run,
    playground.open_table,
    playground.frame,
    playground.model_file,
]


def call(request: str) -> str:
    name, arguments = json.loads(request)
    [function] = [f for f in FUNCTIONS if f.__name__ == name]
    try:
        return json.dumps({"value": function(*arguments)})
    except PurennError as error:
        message = str(error).replace("with --target", "under Target")
        if " --" in message:
            message += " (Those options are the command line's. Here, change the file.)"
        return json.dumps({"error": message})
