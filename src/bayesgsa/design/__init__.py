"""From a sample sheet to a design matrix and a contrast."""
