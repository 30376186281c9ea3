"""Declarations and types, resolved into what they allow in an element."""
