"""Many independent analyses, on this machine's cores or on a Dask cluster."""

from bayesgsa.batching.gathering import Batch
from bayesgsa.batching.running import batch

__all__ = ["Batch", "batch"]
