"""Real experiments whose answer is known, and null splits of their replicates."""
