"""Whether an element is valid by a contract's schemas."""
