"""The data that ships in the package, and its loaders."""
