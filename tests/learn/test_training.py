import copy
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from purenn import (
    SGD,
    Adam,
    Dense,
    DivergedError,
    Dropout,
    Matrix,
    Network,
    PurennError,
    Sequential,
    Vector,
    accuracy,
    batches,
    least_squares,
    r2,
    root_mean_squared_error,
    train,
)
from purenn.learn.optimizers import OPTIMIZERS
from tests.strategies import problems

X = Matrix([[i / 10, (i * i % 7) / 7] for i in range(10)])
T = [math.sin(i) for i in range(10)]


def test_descent_finds_the_least_squares_line():
    net, line = Network.random([2, 1]), least_squares(X, T)
    train(net, X, T, optimizer=SGD(0.5), epochs=1000)
    assert net(X).entries == pytest.approx(line(X).entries, abs=1e-9)


def test_an_epoch_deals_out_every_sample_once_with_its_target():
    dealt = [(x[0], t[0]) for pair in batches(X, T, 3) for x, t in zip(*pair)]
    assert sorted(dealt) == list(zip(X[:, 0], T)) != dealt


def test_every_epoch_is_shuffled_anew_and_needs_only_rows():
    class Spy(list):
        def __len__(self):
            return len(X)

        def take_rows(self, indices):
            self.append(tuple(indices))
            return X.take_rows(indices)

    spy = Spy()
    train(Network.random([2, 1]), spy, T, epochs=3, batch_size=9)
    assert len({batch for batch in spy if len(batch) == 9}) == 3


def test_the_loss_of_an_epoch_is_the_mean_over_its_samples():
    net = Network.random([2, 1])
    history = train(net, X, T, optimizer=SGD(0), epochs=1, batch_size=3)
    assert history.loss == [pytest.approx(net.loss(X, T))]


def test_training_goes_on_where_it_stopped_and_leaves_the_global_generator_alone():
    state = random.getstate()
    whole, parts, optimizer = (
        Network.random([2, 3, 1]),
        Network.random([2, 3, 1]),
        Adam(),
    )
    train(whole, X, T, optimizer=Adam(), epochs=6, batch_size=4)
    for _ in range(3):
        train(parts, X, T, optimizer=optimizer, epochs=2, batch_size=4)
    assert whole.weights() == parts.weights()
    assert random.getstate() == state


@pytest.mark.parametrize("rate", [5, 1e100, 1e308])
@pytest.mark.parametrize("batch_size", [1, 32])
def test_a_run_that_blows_up_says_why_and_leaves_finite_weights(rate, batch_size):
    net = Network.random([2, 3, 1], "identity")
    with pytest.raises(DivergedError, match="learning rate"):
        train(net, X * 100, T, optimizer=SGD(rate), batch_size=batch_size)
    assert math.isfinite(net.loss(X, T))


@pytest.mark.parametrize(
    "options",
    [{"epochs": 0}, {"batch_size": 2.5}, {"optimizer": "sgd"}, {"loss": "mae"}],
)
def test_bad_settings_are_refused(options):
    with pytest.raises(PurennError):
        train(Network.random([2, 1]), X, T, **options)


def test_one_step_worked_by_hand():
    # x = [1, 2], so A1 = [1 + 1, -1 + 1/2] and Z1 = [2, 0], and Y = 2*1/2 + 1 = 2.
    # With t = 3: L = 1, dY = -2, dZ1 = [-1, -6], and the idle unit passes nothing.
    start = {"W1": [[1, -1], [0.5, 0.25]], "B1": [0, 0], "W2": [[0.5], [3]], "B2": [1]}
    net = Network.from_weights(start)
    assert train(net, [[1, 2]], [3], optimizer=SGD(0.25), epochs=1).loss == [1]
    after = {
        "W1": [[1.25, -1], [1, 0.25]],
        "B1": [0.25, 0],
        "W2": [[1.5], [3]],
        "B2": [1.5],
    }
    assert net.weights() == after


def test_the_loop_by_hand_is_the_same_loop():
    ours, by_hand, optimizer = (
        Network.random([2, 3, 1]),
        Network.random([2, 3, 1]),
        Adam(),
    )
    train(ours, X, T, optimizer=Adam(), epochs=3, batch_size=4)
    for _ in range(3):
        for x, t in batches(X, T, 4, seed=optimizer.steps):
            optimizer.step(by_hand, by_hand.gradients(x, t))
    assert ours.weights() == by_hand.weights()


def test_early_stopping_restores_the_best_weights():
    # Training moves y from 0 to 4, and passes the validation target on the way.
    net = Network.from_weights({"W1": [[0.0]], "B1": [0.0]})
    history = train(
        net, [[0]], [4], optimizer=SGD(0.25), validation=([[0]], [3]), patience=3
    )
    assert history.validation_loss == [1, 0, 0.25, 0.5625, 0.765625]
    assert (history.best_epoch, net([0])) == (2, [3])


def test_dropout_acts_in_training_only_with_a_new_mask_for_each_batch():
    net = Network([Dropout(0.25), Dense([[1.0]] * 400, [0.0])])
    ones = [[1.0] * 400]
    assert net(ones) == [[400]]
    losses = train(net, ones, [400], optimizer=SGD(0), epochs=200).loss
    # The kept share is binomial: the variance of the sum is 400 * 0.25 / 0.75.
    assert sum(losses) / 200 == pytest.approx(400 / 3, rel=0.25)
    assert len(set(losses)) > 10


def test_a_dropped_value_gets_no_gradient():
    net = Network(
        [Dense([[1.0] * 50], [0.0] * 50), Dropout(), Dense([[1.0]] * 50, [0.0])]
    )
    train(net, [[1]], [0], optimizer=SGD(0.001), epochs=1)
    moved = [[w != 1 for w in net.weights()[name].entries] for name in ("W1", "W2")]
    assert moved[0] == moved[1]
    assert 10 < sum(moved[0]) < 40


@pytest.mark.parametrize("seed", [3, 5])
def test_patience_alone_returns_weights_whose_loss_was_measured(seed):
    x, t = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    net = Network.random([2, 4, 1], "tanh", seed=seed)
    history = train(net, x, t, optimizer=SGD(0.6), patience=5)
    assert net.loss(x, t) == min(history.loss)


def test_a_blow_up_in_the_very_last_step_is_noticed():
    with pytest.raises(DivergedError):
        train(
            Network.random([1, 1]), [[1e3], [2e3]], [2, 4], optimizer=SGD(10), epochs=1
        )


def test_an_optimizer_starts_afresh_on_another_network():
    optimizer, nets = Adam(), [Network.random([2, 1]) for _ in range(2)]
    for net in nets:
        train(net, X, T, optimizer=optimizer, epochs=3, batch_size=4)
    assert nets[0].weights() == nets[1].weights()


def test_scores_take_a_networks_single_column():
    y = Matrix([[0], [1], [1], [1]])
    assert (accuracy(y, [0, 1, 1, 0]), r2(y, [0, 1, 1, 0])) == (0.75, 0)
    with pytest.raises(PurennError, match="argmax"):
        accuracy([[0, 1]], [1])


@pytest.mark.parametrize("predicted", [[0.01, 0.99], Matrix([[0.5], [1.0]])])
def test_accuracy_refuses_probabilities(predicted):
    with pytest.raises(PurennError, match="probability"):
        accuracy(predicted, [0, 1])


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_scores_do_not_depend_on_the_unit(unit):
    predicted, actual = Vector([1, 2, 5]) * unit, Vector([1, 2, 3]) * unit
    assert r2(predicted, actual) == pytest.approx(1 - 4 / 2)
    error = root_mean_squared_error(predicted, actual)
    assert error / unit == pytest.approx((4 / 3) ** 0.5)


def test_one_epoch_at_a_time_is_one_run_also_with_the_default_optimizer():
    whole, parts = (Network([Dropout(), Dense.random(2, 1)]) for _ in range(2))
    losses = [train(parts, X, T, epochs=1, batch_size=4).loss[0] for _ in range(4)]
    assert train(whole, X, T, epochs=4, batch_size=4).loss == losses


@pytest.mark.parametrize("wrap", [list, lambda layers: [Sequential(layers)]])
def test_each_dropout_layer_has_a_mask_of_its_own(wrap):
    net, ones = Network(wrap([Dropout(), Dropout()])), Matrix.ones(1, 2000)
    y = net.record(ones, ones, seed=0).parts[-1].y
    assert (y > 0).mean() == pytest.approx(1 / 4, abs=0.04)


def test_a_watched_loss_is_recorded_and_the_last_weights_are_kept():
    net = Network.from_weights({"W1": [[0.0]], "B1": [0.0]})
    history = train(net, [[0]], [4], "mse", SGD(0.25), 4, watch=([[0]], [3]))
    assert (history.validation_loss, net([0])) == ([1, 0, 0.25, 0.5625], [3.75])


@pytest.mark.parametrize(
    ("schedule", "factors"),
    [
        ("linear", [1, 0.75, 0.5, 0.25]),
        ("cosine", [1, (2 + 2**0.5) / 4, 0.5, (2 - 2**0.5) / 4]),
        (lambda done: 1 + 4 * done, [1, 2, 3, 4]),
    ],
)
def test_a_schedule_sets_the_rate_of_each_step(schedule, factors):
    rates = []

    class Spy(SGD):
        def step(self, net, gradients):
            rates.append(self.learning_rate)

    net, optimizer = Network.random([2, 1]), Spy(2.0)
    train(net, X, T, "mse", optimizer, 2, batch_size=5, schedule=schedule)
    assert rates == pytest.approx([2 * factor for factor in factors])
    assert optimizer.learning_rate == 2


@given(problems())
def test_a_small_step_lowers_the_loss_by_the_rate_times_the_squared_gradient(problem):
    net, x, t, loss = problem
    before = net.loss(x, t, loss)
    square = sum((g * g).sum() for g in net.gradients(x, t, loss).values())
    rate = 1e-7 / (1 + square**0.5)
    train(net, x, t, loss, SGD(rate), epochs=1)
    gain = before - net.loss(x, t, loss)
    assert gain == pytest.approx(rate * square, rel=1e-3, abs=1e-14 * (1 + before))


@given(problems(), st.sampled_from(list(OPTIMIZERS.values())))
def test_weight_decay_is_the_gradient_of_a_penalty(problem, kind):
    net, x, t, loss = problem
    twin, gradients = copy.deepcopy(net), net.gradients(x, t, loss)
    kind(0.1).step(twin, {n: g + 0.3 * net.params[n] for n, g in gradients.items()})
    kind(0.1, weight_decay=0.3).step(net, gradients)
    assert net.weights() == twin.weights()


@given(st.integers(1, 30), st.integers(1, 40), st.integers(0, 99))
def test_batches_are_full_but_for_the_last_and_hold_each_sample_once(n, size, seed):
    x = Vector(range(n)).reshape(-1, 1)
    dealt = list(batches(x, -x, size, seed))
    assert all(t == -x for x, t in dealt)
    assert {len(x) for x, _ in dealt[:-1]} <= {size}
    assert sorted(i for x, _ in dealt for i in x.entries) == list(range(n))
