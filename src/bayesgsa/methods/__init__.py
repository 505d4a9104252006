"""The methods, on plain arrays. Each folder describes its own in `catalog.py`."""
