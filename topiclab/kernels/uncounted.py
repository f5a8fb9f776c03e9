"""Kernels that make no arrays."""

from numba import njit

uncounted = njit(cache=True, nogil=True, forceinline=True, _nrt=False)
"""Numba counts the references to every array that a function is given. In a function that is called for each
character, that takes longer than the work, and threads that share the arrays wait for each other."""
