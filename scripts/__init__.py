"""Scripts that build the data which ships in the package."""
