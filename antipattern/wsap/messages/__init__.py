"""The messages that a contract allows: what they hold, how to build one, and whether one is valid."""
