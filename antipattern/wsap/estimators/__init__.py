"""wsap's own scikit-learn estimators and selectors."""
