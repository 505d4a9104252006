"""The comparators, on plain arrays."""
