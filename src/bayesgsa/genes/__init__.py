"""Normalising, the gene-wise fit, aligning studies, and resampling."""
