"""Training and evaluating the models of the five anti-patterns."""
