"""Building the elements that a contract allows."""
