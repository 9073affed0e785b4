"""Type aliases for the NumPy arrays of the numerical code."""

import numpy as np
from numpy.typing import NDArray

type Float64Array = NDArray[np.float64]
# Ids, counts and zero-based ratings.
type IntegerArray = NDArray[np.integer]
# Indices into another array.
type IndexArray = NDArray[np.intp]
type Mask = NDArray[np.bool_]
