"""Stop the C library from handing memory back to the system between training steps.

Each step frees its gradients and activations, and the next asks for the same again. glibc returns
large blocks at once, and faulting them back in takes a fifth of a BERT-base step on a CPU.
"""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # from malloc.h
_MEGABYTE = 1 << 20
_NEVER = -1  # a step on long texts frees more than the 2 GB that a threshold can name


@contextmanager
def reusing_memory() -> Iterator[None]:
    """Keep freed memory for reuse, and release it at the end. Without glibc, do nothing."""
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(_TRIM_THRESHOLD, _NEVER)
    libc.mallopt(_MMAP_THRESHOLD, 1000 * _MEGABYTE)
    try:
        yield
    finally:
        # The values at which glibc's own adjustment settles, since that cannot be switched back on.
        libc.mallopt(_TRIM_THRESHOLD, 64 * _MEGABYTE)
        libc.mallopt(_MMAP_THRESHOLD, 32 * _MEGABYTE)
        libc.malloc_trim(0)
