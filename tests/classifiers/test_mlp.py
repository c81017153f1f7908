"""The perceptron, its two ways of training, and the paper's error and regression."""

import numpy as np
import pytest

import phonekit
from phonekit.kinds.items import Spans
from phonekit.kinds.metric import Decisions
from phonekit_classifiers.metrics.network_fit import NetworkFit
from phonekit_classifiers.perceptron import (
    Adam,
    Network,
    dropout_mask,
    squared_error,
    train_adaptive,
)

X = np.random.default_rng(0).normal(size=(30, 4))
TARGETS = np.eye(3)[np.arange(30) % 3]


def network(sigmoid):
    return Network([4, 5, 6, 3], np.random.default_rng(1).normal(size=82), sigmoid=sigmoid)


def numerical_gradient(loss, parameters):
    slopes = []
    for index in range(len(parameters)):
        values = []
        for step in 1e-6, -2e-6, 1e-6:
            parameters[index] += step
            values.append(loss())
        slopes.append((values[0] - values[1]) / 2e-6)
    return slopes


def test_the_squared_error_has_its_numerical_gradient():
    net = network(sigmoid=True)
    expected = numerical_gradient(lambda: squared_error(net, X, TARGETS)[0], net.parameters)
    assert squared_error(net, X, TARGETS)[1] == pytest.approx(expected, abs=1e-8)


def test_rectified_units_with_dropout_have_their_numerical_gradient():
    net, random = network(sigmoid=False), np.random.default_rng(2)
    masks = [2.0 * random.integers(2, size=(30, units)) for units in (5, 6)]
    expected = numerical_gradient(
        lambda: (net.forward(X, masks)[-1] * TARGETS).sum(), net.parameters
    )
    assert net.gradient(net.forward(X, masks), TARGETS, masks) == pytest.approx(expected, abs=1e-6)


def test_the_adaptive_rule_step_by_step():
    def at(weights):
        return squared_error(Network([4, 5, 6, 3], weights, sigmoid=True), X, TARGETS)

    weights, step, rate, undone = network(sigmoid=True).parameters, 0, 30.0, 0
    for _ in range(40):
        error, gradient = at(weights)
        step = 0.9 * step - rate * gradient
        change = at(weights + step)[0] / error
        if change > 1.04:
            step, rate, undone = 0, rate * 0.7, undone + 1
        else:
            weights, rate = weights + step, rate * (1.05 if change < 1 else 1)
    net = network(sigmoid=True)
    curve = train_adaptive(
        net, X, TARGETS, epochs=40, rate=30.0, momentum=0.9, increase=1.05, decrease=0.7
    )
    assert 0 < undone < 40
    assert net.parameters == pytest.approx(weights)
    assert curve[-1] == pytest.approx(at(weights)[0])


def test_adam_equals_the_papers_algorithm():
    gradients, adam = np.random.default_rng(0).normal(size=(20, 5)), Adam(np.zeros(5), 0.9)
    weights = m = v = 0
    for t, g in enumerate(gradients, 1):
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
        weights -= 0.01 * m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
        adam.step(g.copy(), 0.01)
    assert adam.parameters == pytest.approx(weights)


@pytest.mark.parametrize("share", [0, 0.3, 0.9])
def test_dropout_drops_its_share_and_keeps_the_mean(share):
    mask = dropout_mask(999, 333, share, np.random.default_rng(0))
    assert [np.mean(mask == 0), mask.mean()] == pytest.approx([share, 1], abs=0.015)


def chequers(count, seed):
    """No line divides the classes, and the inputs are on very different scales."""
    points = np.random.default_rng(seed).uniform(-1, 1, (count, 2))
    rows = np.column_stack([points * [1000, 0.001] + 5, np.ones(count)])
    return rows, np.where(points[:, 0] * points[:, 1] > 0, "same", "other")


@pytest.mark.parametrize("training", ["adam", "adaptive"])
def test_it_learns_chequers(training):
    mlp = phonekit.classifier("mlp", hidden=[32], training=training).fit(*chequers(400, 0))
    assert mlp.score(*chequers(400, 1)) > 0.9
    assert mlp.summary()["topology"] == "3:32:2"


@pytest.mark.filterwarnings("error")
def test_the_rate_does_not_overflow_on_separable_data():
    mlp = phonekit.classifier("mlp", hidden=[3], training="adaptive", epochs=10_000)
    assert mlp.fit([[0.0], [1.0]], ["a", "b"]).predict([[0.0], [1.0]]).tolist() == ["a", "b"]
    assert mlp.summary()["epochs"] < 10_000


def test_error_and_regression():
    outputs = np.array([[0.9, 0.2], [0.4, 0.5], [0.1, 0.3]])
    targets = np.array([[1, 0], [0, 1], [0, 0]])  # the last label was never trained
    spans = Spans(np.zeros(3), np.ones(3), np.array(["a", "b", "c"]))
    decisions = Decisions(spans, np.array(["a", "b"]), np.log(outputs), {"outputs": outputs})
    assert NetworkFit().values(NetworkFit().count(decisions)) == pytest.approx(
        {
            "error": (0.01 + 0.04 + 0.16 + 0.25 + 0.01 + 0.09) / 6,
            "regression": np.corrcoef(outputs.ravel(), targets.ravel())[0, 1],
        }
    )
