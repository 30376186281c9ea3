"""`wsap sample`: a valid message of an operation, for people to read and fill in."""
