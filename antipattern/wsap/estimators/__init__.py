"""wsap's own scikit-learn estimators and selectors."""

from wsap.estimators._anfis import ANFISRegressor
from wsap.estimators._discretizer import MDLDiscretizer
from wsap.estimators._filters import ColumnSelector, CorrelationSelector, SIGFSelector
from wsap.estimators._information import CFSSelector, RankingSelector
from wsap.estimators._kernel_machines import ELMClassifier, LSSVMClassifier, WELMClassifier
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
    "MDLDiscretizer",
    "RankingSelector",
    "SIGFSelector",
    "SLSSelector",
    "SwarmFuzzyCMeans",
    "VarimaxPCA",
    "WELMClassifier",
]
