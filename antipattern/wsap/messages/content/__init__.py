"""Which sequences of child elements a type allows."""
