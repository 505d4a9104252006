"""From tables to named genes, matched samples and collections."""
