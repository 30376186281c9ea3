import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.linear_model import RidgeClassifier

from wsap.estimators import ELMClassifier, LSSVMClassifier, LSSVMRegressor, WELMClassifier

ROWS, LABELS = make_classification(70, 6, weights=[0.8], random_state=0)
X, y, NEW = ROWS[:50], LABELS[:50], ROWS[50:]
TARGETS = 2.0 * y - 1
GAMMA = 1 / (6 * X.var())
KERNELS = {
    "linear": lambda a: a @ X.T,
    "poly": lambda a: (GAMMA * a @ X.T + 1) ** 3,
    "rbf": lambda a: np.exp(-GAMMA * ((a[:, None] - X) ** 2).sum(axis=2)),
}
BALANCING = np.diag(len(y) / (2 * np.bincount(y)[y]))


@pytest.mark.parametrize("kernel", KERNELS)
def test_lssvm_is_the_closed_form(kernel):
    inverse = np.linalg.inv(KERNELS[kernel](X) + np.eye(50) / 10)
    bias = (inverse @ TARGETS).sum() / inverse.sum()
    expected = KERNELS[kernel](NEW) @ inverse @ (TARGETS - bias) + bias
    assert LSSVMClassifier(kernel=kernel).fit(X, y).decision_function(NEW) == pytest.approx(expected)


def test_linear_lssvm_is_ridge_classification_with_any_classes_and_weights():
    labels = np.array(["a", "b", "c"])[y + (X[:, 0] > 0)]
    ours = LSSVMClassifier(kernel="linear", C=2, class_weight="balanced").fit(X, labels)
    ridge = RidgeClassifier(alpha=0.5, class_weight="balanced").fit(X, labels)
    assert ours.decision_function(NEW) == pytest.approx(ridge.decision_function(NEW))
    assert ours.predict(NEW).tolist() == ridge.predict(NEW).tolist()


def test_a_class_weight_of_two_equals_doubled_rows():
    weighted = LSSVMClassifier(gamma=0.2, class_weight={0: 1, 1: 2}).fit(X, y)
    doubled = LSSVMClassifier(gamma=0.2).fit(np.vstack([X, X[y == 1]]), np.concatenate([y, y[y == 1]]))
    assert weighted.decision_function(NEW) == pytest.approx(doubled.decision_function(NEW))


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("kind", "weights"), [(ELMClassifier, np.eye(50)), (WELMClassifier, BALANCING)])
def test_elm_is_the_closed_form(kind, weights, kernel):
    alpha = np.linalg.inv(np.eye(50) / 10 + weights @ KERNELS[kernel](X)) @ weights @ TARGETS
    assert kind(kernel=kernel).fit(X, y).decision_function(NEW) == pytest.approx(KERNELS[kernel](NEW) @ alpha)


def test_the_random_layer_is_the_closed_form():
    model = WELMClassifier(kernel="random", random_state=0).fit(X, y)
    hidden, new = (1 / (1 + np.exp(-rows @ model.hidden_weights_ - model.hidden_bias_)) for rows in (X, NEW))
    beta = np.linalg.inv(np.eye(100) / 10 + hidden.T @ BALANCING @ hidden) @ hidden.T @ BALANCING @ TARGETS
    assert model.decision_function(NEW) == pytest.approx(new @ beta)


def test_the_regressor_on_signs_is_the_classifier():
    expected = LSSVMClassifier(gamma=GAMMA).fit(X, y).decision_function(NEW)
    assert LSSVMRegressor(gamma=GAMMA).fit(X, TARGETS).predict(NEW) == pytest.approx(expected)


def test_a_fixed_size_machine_comes_close_with_fewer_vectors():
    rows = np.random.default_rng(0).normal(size=(400, 2))
    targets, weights = np.sin(rows[:, 0]) * rows[:, 1], np.where(rows[:, 0] > 0, 3.0, 0.5)
    exact, small = (LSSVMRegressor(max_vectors=most).fit(rows, targets, weights) for most in (None, 60))
    assert len(small.support_vectors_) <= 60
    assert np.abs(small.predict(rows) - exact.predict(rows)).mean() < 0.005
