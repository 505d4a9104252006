"""The joint meta-analysis model (Chen et al. 2013), and its extensions."""
