"""`draw`: the picture that suits what it is given."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Mapping
from typing import Any

from purenn.errors import PurennError, look_up
from purenn.learn.history import History
from purenn.linalg import Matrix, Vector
from purenn.linalg.regression import Line, least_squares
from purenn.nn.activations import Activation, Softmax, Tanh
from purenn.nn.network import Network
from purenn.nn.validation import check_problem
from purenn.show.pictures import charts, grids, lectures, maps, spaces
from purenn.show.pictures.diagram import diagram
from purenn.show.pictures.svg import Picture


def draw(
    subject: Any, x: Any = None, t: Any = None, kind: str | None = None
) -> Picture:
    """A picture of a matrix, activation, history, line, network, model or `Value`.

    - `draw(net)` shows its weights, and `draw(net, x)` one sample's values too.
    - `draw(net, X, T)` shows the input space beside the hidden space. With
      `kind="regions"` it shows the network's answers beside a line's, and with
      `kind="fit"` its curve over a single input. `kind="histograms"` shows the
      spread of each layer's activations and gradients.
    - `draw({"SGD": history, "Adam": other})` shows several loss curves together.
    - `draw(rows, captions, kind="images")` shows each row as a square image.
    - `draw(y)` shows the graph of a `Value`, with each value and gradient.
    - `draw(line, X, y)` shows a least-squares line through its points.
    - `draw(model, kind=...)` takes "regions", "fit", "predictions", "hidden",
      "confusion", "mistakes", "loss", "units", "network", "images", "filters" or
      "maps", as far as they suit it. A text model has "pairs", "embeddings" and
      "attention", which takes a word as `x`.

    >>> draw(Network.random([2, 4, 1]), [1.0, 0.5])
    <Picture: The 2-4-1 network>
    """
    if isinstance(x, str) and kind is None:
        x, kind = None, x
    if hasattr(subject, "scores") and hasattr(subject, "network"):
        from purenn.show.pictures.gallery import gallery  # They load all of `model`.
        from purenn.show.pictures.letters import text_gallery

        is_text = hasattr(subject, "alphabet")
        if not (pictures := text_gallery(subject, x) if is_text else gallery(subject)):
            raise PurennError("this model is too deep to draw.")
        kind = kind or next(iter(pictures))
        return look_up("picture of this model called", kind, pictures)()
    if hasattr(subject, "pixels") and hasattr(subject, "brightest"):  # Images.
        shown = [(f"image {i}", subject[i]) for i in range(min(len(subject), 16))]
        return grids.tiles(
            "The first images", "Darker is a larger value.", shown, subject.shape[2]
        )
    if kind == "images":
        return grids.square_images(Matrix(subject, "the images"), x)
    if isinstance(subject, Mapping):
        return lectures.losses(subject)
    if isinstance(subject, Network) and kind == "histograms" and t is not None:
        has_classes = type(subject.layers[-1]) is Softmax
        return lectures.histograms(
            subject, x, t, "cross_entropy" if has_classes else "mse"
        )
    if isinstance(subject, Network) and kind == "filters":
        return maps.filters(subject)
    if (
        isinstance(subject, Network)
        and maps.takes_images(subject)
        and x is not None
        and t is None
    ):
        if kind not in (None, "maps"):
            raise PurennError('the pictures of this network are "filters" and "maps".')
        return maps.feature_maps(subject, x)
    if hasattr(subject, "graph") and hasattr(subject, "grad"):  # A Value.
        from purenn.show.pictures.flow import flow

        return flow(subject)
    if isinstance(subject, Network) and t is None:
        if kind not in (None, "network"):
            raise PurennError(
                f"this picture needs data: draw(net, X, T, kind={kind!r})."
            )
        return diagram(subject, x)
    if isinstance(subject, Network):
        return _with_data(subject, x, t, kind or "hidden")
    if isinstance(subject, Line) and len(subject.weights) == 1 and t is not None:
        points = Matrix([Matrix(x, "X").entries, Vector(t, "y")]).T.rows()
        return charts.fitted_curves({"least squares": subject.__call__}, points, "xy")
    if isinstance(subject, Activation):
        return charts.activation_curves(subject)
    if isinstance(subject, History):
        return charts.loss_curves(subject)
    if isinstance(subject, Matrix):
        return grids.matrix_grid(subject)
    raise PurennError(
        f"cannot draw {subject!r:.60}. There are pictures of a Matrix, an activation "
        "such as ReLU(), a History, a Network, a Model, a Value, and a Line of one "
        "input with its data."
    )


def _with_data(net: Network, x: Any, t: Any, kind: str) -> Picture:
    has_classes = type(net.layers[-1]) is Softmax and len(net.layers) > 1
    x, t, _ = check_problem(net, x, t, "cross_entropy" if has_classes else "mse")
    inputs = look_up(
        "picture of a network called", kind, {"hidden": 0, "regions": 2, "fit": 1}
    )
    if inputs and x.shape[1] != inputs:
        raise PurennError(
            f"this picture needs {inputs} inputs, and X has {x.shape[1]}."
        )
    lines = [least_squares(x, column) for column in t.T] if inputs else []
    if inputs == 1:
        models: dict[str, Any] = {
            "least squares": lines[0],
            "network": lambda grid: net(grid).T[0],
        }
        return charts.fitted_curves(models, Matrix([x.entries, t.T[0]]).T.rows(), "xy")

    # With one output, an answer counts as the nearest target, or else by its side.
    levels = sorted(set(t.entries))
    is_few = len(levels) <= 12
    ends = levels if is_few else [levels[0], levels[-1]]
    # A line that answers exactly 1/2 everywhere must not flicker with rounding.
    borders = [(a + b) / 2 + 1e-9 for a, b in zip(ends, ends[1:])]

    def groups(y: Matrix) -> list[int]:
        return [row.argmax() if len(row) > 1 else bisect(borders, row[0]) for row in y]

    if t.shape[1] > 1:
        labels = [f"class {j}" for j in range(t.shape[1])]
    elif is_few:
        labels = [f"target {float(level):g}" for level in levels]
    else:
        labels = [f"target up to {borders[0]:.3g}", "above"]
    names = [f"x{j + 1}" for j in range(x.shape[1])]
    cloud = spaces.Cloud(x.map(float), names, groups(t), labels)
    if inputs == 2:
        return spaces.regions(
            cloud,
            {
                "least squares": lambda grid: groups(
                    Matrix([f(grid) for f in lines]).T
                ),
                "network": lambda grid: groups(net(grid)),
            },
        )
    has_border = levels == ([-1, 1] if isinstance(net.layers[-1], Tanh) else [0, 1])
    return spaces.hidden_space(net, x.map(float), cloud, has_border)
