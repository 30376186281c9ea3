"""A fitted pipeline as the steps of a model file, which give the same margin without scikit-learn."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np

from wsap.detectors import Detector, Member
from wsap.detectors.steps import Step
from wsap.learning.fitting import Fitted
from wsap.learning.members import Scorer

# The study's classifiers that are nothing but numbers in one of the forms that a model file has.
EXPORTABLE = (
    *(
        f"{family}-{kernel}"
        for family in ("lssvm", "elm", "welm", "svc")
        for kernel in ("lin", "poly", "rbf")
    ),
    *("logr", "dt", "rt", "rf", "extr", "grab", "xgb", "mlp-adam", "mlp-sgd", "mlp-lbfgs"),
    *(f"dl{depth}" for depth in range(1, 7)),
)


def export(fitted: Fitted) -> Detector:
    vote = fitted.vote(fitted.members)
    members = {
        name: Member(scorer.selected, _steps_of(scorer), *vote.calibrations[name], vote.weights[name])
        for name, scorer in fitted.members.items()
    }
    return Detector(members, vote.threshold, vote.likely_threshold)


def _steps_of(scorer: Scorer) -> list[Step]:
    """A selector is told by the member's features, and a sampler works only while fitting."""
    return [
        step
        for _, estimator in scorer.pipeline.steps
        if not (
            estimator == "passthrough"
            or hasattr(estimator, "get_support")
            or hasattr(estimator, "fit_resample")
        )
        for step in _steps(estimator)
    ]


def _steps(estimator: Any) -> list[Step]:
    # By name, so that XGBoost is loaded only by those who use it.
    return _EXPORTERS[type(estimator).__name__](estimator)


def _scale(factors: Any, offsets: Any) -> Step:
    return {"kind": "scale", "factors": np.ravel(factors).tolist(), "offsets": np.ravel(offsets).tolist()}


def _layer(weights: Any, biases: Any, activation: str = "identity") -> Step:
    return {"kind": "layer", "weights": weights.tolist(), "biases": biases.tolist(), "activation": activation}


_PROBABILITY_TO_MARGIN = _scale(2.0, -1.0)
# Every scan reads these numbers, and with all their digits that takes several times as long.
_DECIMALS = 6


def _kernel_machine(machine: Any, gamma: float, offset: float) -> list[Step]:
    step: Step = {"kind": "kernel", "kernel": "rbf", "gamma": float(gamma)}
    if machine.kernel == "poly":
        step |= {"kernel": "poly", "offset": offset, "degree": 3}
    elif machine.kernel == "linear":
        return [_layer(machine.dual_coef_ @ machine.support_vectors_, machine.intercept_)]
    # Services with the same features, and copies made by a sampler, need only one vector.
    distinct, positions = np.unique(machine.support_vectors_, axis=0, return_inverse=True)
    summed = np.bincount(positions.ravel(), machine.dual_coef_[0])
    vectors, coefficients = (numbers.round(_DECIMALS).tolist() for numbers in (distinct, summed))
    return [
        step | {"vectors": vectors, "coefficients": coefficients, "intercept": float(machine.intercept_[0])}
    ]


def _trees(estimators: Any, leaf_values: Callable[[Any], Any]) -> Step:
    def nested(tree: Any, values: Any, node: int = 0) -> Any:
        if tree.children_left[node] < 0:
            return float(values[node])
        children = (nested(tree, values, side[node]) for side in (tree.children_left, tree.children_right))
        return [int(tree.feature[node]), float(tree.threshold[node]), *children]

    return {
        "kind": "trees",
        "trees": [nested(grown.tree_, leaf_values(grown.tree_.value[:, 0])) for grown in estimators],
    }


def _forest(estimators: Any) -> list[Step]:
    return [_trees(estimators, lambda shares: shares[:, 1]), _scale(2 / len(estimators), -1.0)]


def _gradient_boosting(boosted: Any) -> list[Step]:
    negative, positive = boosted.init_.class_prior_
    trees = _trees(boosted.estimators_[:, 0], lambda values: values[:, 0])
    return [trees, _scale(boosted.learning_rate, np.log(positive / negative))]


def _xgboost_log_odds(boosted: Any) -> list[Step]:
    learner = json.loads(boosted.get_booster().save_raw("json"))["learner"]

    def nested(tree: dict[str, Any], node: int = 0) -> Any:
        value = np.float32(tree["split_conditions"][node])
        if tree["left_children"][node] < 0:
            return round(float(value), _DECIMALS)
        children = (nested(tree, tree[side][node]) for side in ("left_children", "right_children"))
        # XGBoost goes left below its threshold, and a model file at or below it. Nine digits are enough to
        # fall between two numbers of single precision.
        just_below = (float(value) + float(np.nextafter(value, np.float32(-np.inf)))) / 2
        return [tree["split_indices"][node], float(f"{just_below:.9g}"), *children]

    prior = float(boosted.intercept_[0])
    return [
        {"kind": "trees", "trees": list(map(nested, learner["gradient_booster"]["model"]["trees"]))},
        _scale(1.0, np.log(prior / (1 - prior))),
    ]


def _log(transformer: Any) -> list[Step]:
    clip = [{"kind": "clip", **transformer.kw_args}] if transformer.kw_args else []
    return [*clip, {"kind": "log"}]


def _network(network: Any) -> list[Step]:
    activations = [network.activation] * (len(network.coefs_) - 1) + ["logistic"]
    layers = map(_layer, (weights.T for weights in network.coefs_), network.intercepts_, activations)
    return [*layers, _PROBABILITY_TO_MARGIN]


_EXPORTERS: dict[str, Callable[[Any], list[Step]]] = {
    "FunctionTransformer": _log,
    "StandardScaler": lambda scaler: [_scale(1 / scaler.scale_, -scaler.mean_ / scaler.scale_)],
    "MinMaxScaler": lambda scaler: [_scale(scaler.scale_, scaler.min_)],
    "VarimaxPCA": lambda pca: [_layer(pca.components_, -pca.components_ @ pca.mean_)],
    **dict.fromkeys(
        ("LSSVMClassifier", "LSSVMRegressor", "ELMClassifier", "WELMClassifier"),
        lambda machine: _kernel_machine(machine, machine.gamma_, 1.0),
    ),
    "SVC": lambda machine: _kernel_machine(machine, machine._gamma, machine.coef0),
    "LogisticRegression": lambda linear: [_layer(linear.coef_, linear.intercept_)],
    "DecisionTreeClassifier": lambda tree: _forest([tree]),
    **dict.fromkeys(
        ("RandomForestClassifier", "ExtraTreesClassifier"), lambda forest: _forest(forest.estimators_)
    ),
    "GradientBoostingClassifier": _gradient_boosting,
    "XGBRegressor": _xgboost_log_odds,
    "XGBClassifier": lambda boosted: [
        *_xgboost_log_odds(boosted),
        _layer(np.ones((1, 1)), np.zeros(1), "logistic"),
        _PROBABILITY_TO_MARGIN,
    ],
    "MLPClassifier": _network,
}
