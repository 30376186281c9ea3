"""Simple types: which texts each allows, and how two such sets differ."""
