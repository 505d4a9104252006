"""Bayesian gene set analysis (Shahbaba et al. 2011), and its extensions."""
