"""A model is data: a versioned JSON file, evaluated without NumPy. docs/model.md describes the format."""

from wsap.detectors.detector import Detector, Member, Model
from wsap.detectors.storage import MODEL_FORMAT, PAPER_MODEL, SHIPPED_MODEL, load_model, save_model

__all__ = [
    "MODEL_FORMAT",
    "PAPER_MODEL",
    "SHIPPED_MODEL",
    "Detector",
    "Member",
    "Model",
    "load_model",
    "save_model",
]
