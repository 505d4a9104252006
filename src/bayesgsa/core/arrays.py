"""Names for the array types."""

from typing import Any

from numpy.typing import NDArray

Floats = NDArray[Any]
Ints = NDArray[Any]
Flags = NDArray[Any]
Names = NDArray[Any]
"""An object array of str."""
