"""What a contract's bindings put on the wire."""
