"""Random numbers for the innermost loops, where a call to NumPy's generator would cost more than the work."""

import numpy as np
from numba import njit


@njit(inline="always")
def next_bits(stream: np.uint64, bits: int) -> tuple[np.uint64, np.uint64]:
    """The next state of Knuth's 64-bit linear congruential stream, and its top `bits` bits. The low ones are poor."""
    stream = stream * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return stream, stream >> np.uint64(64 - bits)
