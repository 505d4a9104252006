"""Tables to named genes, matched samples and collections, with checks of what was read."""
