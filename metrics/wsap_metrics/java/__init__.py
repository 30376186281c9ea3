"""Java classes, from a contract or from source.

Contract -> generator -> stubs -> compiled ------------------------> model
                              +-> printer -> Java source -> extractor -> model
"""
