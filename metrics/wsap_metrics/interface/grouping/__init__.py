"""Grouping a port type's operations by subject, and naming the groups."""

# Fewer operations than this make no service of their own.
SMALLEST_SUBJECT = 3
