"""From one file's bytes to what it declares."""
