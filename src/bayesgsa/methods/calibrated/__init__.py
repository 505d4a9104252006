"""The default method: both papers' models, held to a sample null and a gene null."""
