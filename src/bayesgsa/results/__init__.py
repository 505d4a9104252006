"""From evidence to labelled tables, groups and stored arrays."""
