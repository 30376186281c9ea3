"""wsap's own scikit-learn estimators and selectors, and the few helpers that go with them."""

from wsap.estimators._anfis import ANFISRegressor
from wsap.estimators._base import Floats as Floats
from wsap.estimators._base import margin as margin
from wsap.estimators._discretizer import MDLDiscretizer
from wsap.estimators._filters import ColumnSelector, CorrelationSelector, SIGFSelector
from wsap.estimators._fitness import default_judge as default_judge
from wsap.estimators._information import CFSSelector, RankingSelector
from wsap.estimators._kernel_machines import ELMClassifier, LSSVMClassifier, LSSVMRegressor, WELMClassifier
from wsap.estimators._sampler import FallbackSampler
from wsap.estimators._searches import GASelector, SLSSelector
from wsap.estimators._swarm_clustering import SwarmFuzzyCMeans
from wsap.estimators._varimax import VarimaxPCA

__all__ = [
    "ANFISRegressor",
    "CFSSelector",
    "ColumnSelector",
    "CorrelationSelector",
    "ELMClassifier",
    "FallbackSampler",
    "GASelector",
    "LSSVMClassifier",
    "LSSVMRegressor",
    "MDLDiscretizer",
    "RankingSelector",
    "SIGFSelector",
    "SLSSelector",
    "SwarmFuzzyCMeans",
    "VarimaxPCA",
    "WELMClassifier",
]
