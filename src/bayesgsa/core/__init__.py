"""Plain records, errors, limits and threads."""
