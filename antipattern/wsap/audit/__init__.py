"""One report over a whole estate of contracts. `estate` gathers the results, and `output` writes them."""
