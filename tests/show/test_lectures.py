import math
import re
from xml.etree import ElementTree

import pytest

from purenn import (
    SGD,
    Matrix,
    Network,
    PurennError,
    contours,
    draw,
    plot,
    scatter,
    train,
)

X = Matrix.random(20, 4)


def test_the_contours_of_a_bowl_are_circles_and_a_path_follows_its_optimizer():
    picture = contours(
        lambda x, y: x * x + y * y,
        optimizers=[SGD(0.25), SGD(9)],
        start=(1, 0),
        steps=3,
    )
    assert (
        picture.description
        == "SGD(0.25) ends at a height of 0.0156. SGD(9) leaves the picture."
    )
    lines = re.findall(r'<path d="(.*?)"', picture.svg)
    assert len(lines) == 11
    for line in lines:
        points = [map(float, pair) for pair in re.findall(r"([\d.]+) ([\d.]+)", line)]
        radii = [math.hypot((x - 257) / 185, (y - 162) / 118) for x, y in points]
        assert max(radii) - min(radii) < 0.01


def test_histograms_show_the_signal_dying_away():
    net = Network.random([4, 9, 9, 9, 1], "tanh", scale=0.01)
    first, _, last = re.findall(
        r"\d[\d.e-]*\d", draw(net, X, X[:, 0], "histograms").description
    )
    assert float(last) < float(first) / 100


@pytest.mark.parametrize(
    "make",
    [
        lambda name: plot(range(2000), {name: math.sin}, name, [name, name]),
        lambda name: scatter(X[:, 0], X[:, 1], [name, "b"] * 10),
        lambda name: draw({name: train(Network.random([4, 1]), X, X[:, 0], epochs=2)}),
        lambda name: draw(X[:2], [name, 2], kind="images"),
    ],
)
def test_a_users_names_stay_text(make):
    assert "<b>&" in ElementTree.fromstring(make("<b>&").svg).itertext()


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: plot([1, 2], [1]),
        lambda: plot([1], {}),
        lambda: scatter([1], [1], "ab"),
        lambda: contours(min, x=(1, 1)),
        lambda: draw({"a": 1}),
        lambda: draw([[1, 2]], kind="images"),
    ],
)
def test_what_cannot_be_drawn_is_refused(attempt):
    with pytest.raises(PurennError):
        attempt()
