"""Export for PyTorch: the way out for those who outgrow pure Python.

A safetensors file is the length of a JSON header as eight bytes, that header,
and the numbers of each tensor. `docs/models.md` has the lines that load it.
"""

from __future__ import annotations

import json
import struct
from typing import Any

from purenn.errors import PurennError
from purenn.model.model_files import describe_schema
from purenn.model.network_files import describe_layers
from purenn.model.schema import Schema
from purenn.nn.network import Network


def safetensors_bytes(schema: Schema, network: Network) -> bytes:
    """The file, with tensors named by position as in `torch.nn.Sequential`.

    >>> from purenn import fit
    >>> model = fit([[0], [1]], ["no", "yes"], epochs=1)
    >>> b'"2.weight": {"dtype": "F64"' in safetensors_bytes(model.schema, model.network)
    True
    """
    layers, data = describe_layers(network), b""
    header: dict[str, Any] = {}
    for i, layer in enumerate(network.layers):
        if layers[i]["type"] in ("step", "sequential"):
            raise PurennError(f"a .safetensors file cannot hold {layer!r:.60}.")
        if affine := layer.affine():
            weights, bias = affine
            layers[i] = {"type": "dense", "inputs": len(weights), "units": len(bias)}
            # PyTorch keeps a row for each unit, where purenn keeps a column.
            for name, array in [("weight", weights.T), ("bias", bias)]:
                start = len(data)
                data += struct.pack(f"<{len(array.entries)}d", *array.entries)
                header[f"{i}.{name}"] = {
                    "dtype": "F64",
                    "shape": array.shape,
                    "data_offsets": [start, len(data)],
                }
    parts = {"layers": layers, **describe_schema(schema)}
    header["__metadata__"] = {"format": "pt"} | {k: json.dumps(parts[k]) for k in parts}
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)  # The numbers start at a multiple of eight.
    return struct.pack("<Q", len(text)) + text + data
