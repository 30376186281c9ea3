"""Whether a document is written as its grammar says: its elements, their order and their attributes."""
