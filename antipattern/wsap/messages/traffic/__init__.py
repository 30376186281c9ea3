"""`wsap validate`: checking saved messages against their contract."""
