"""Choose the device, and the precision that it supports."""

import ctypes
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import torch
from tqdm import tqdm

from helpers.errors import InputError, unknown

_ADVICE = "To use a GPU, install the build of PyTorch for it: see pytorch.org/get-started."
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_MMAP_MAX = -1, -3, -4  # the options of glibc's mallopt


def _fault(device: str) -> str | None:
    """Say why a GPU cannot be used. One that is too old for this build fails only when tried."""
    backend = torch.cuda if device == "cuda" else torch.backends.mps
    if not backend.is_available():
        return "finds none here"
    try:
        torch.ones(2, device=device).sum().item()
    except (RuntimeError, AssertionError) as error:
        return f"cannot run on it ({str(error).splitlines()[0]})"
    return None


@cache
def _best_device() -> str:
    device = next((gpu for gpu in ("cuda", "mps") if not _fault(gpu)), "cpu")
    message = f"Computing on the device {device}."
    if device == "cpu":
        message += f" PyTorch {torch.__version__} looked for CUDA, and {_fault('cuda')}. {_ADVICE}"
    print(message, file=sys.stderr)
    return device


def choose_device(name: str) -> str:
    """Resolve ``auto``, saying once what it chose, and refuse a device that cannot be used."""
    if name == "auto":
        return _best_device()
    if name not in ("cuda", "mps", "cpu"):
        raise unknown("device", name, ["auto", "cuda", "mps", "cpu"])
    fault = None if name == "cpu" else _fault(name)
    if fault:
        raise InputError(
            f"The device {name!r} was asked for, but PyTorch {torch.__version__} {fault}. "
            f"{_ADVICE} Or use device cpu."
        )
    return name


@contextmanager
def reusing_memory() -> Iterator[None]:
    """Keep freed memory for the next step. glibc would return it, to be mapped and zeroed again."""
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_MMAP_MAX, 0)
    libc.mallopt(_M_TRIM_THRESHOLD, -1)
    try:
        yield
    finally:
        libc.mallopt(_M_MMAP_MAX, 2**16)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**26)
        libc.mallopt(_M_MMAP_THRESHOLD, 2**25)  # with these, as glibc's own settings would end
        libc.malloc_trim(0)


def progress_bar(shown: bool, **options: Any) -> tqdm:
    """Start a bar that redraws every second on a terminal, and every minute in a log."""
    pace = 1 if sys.stderr.isatty() else 60
    return tqdm(leave=False, delay=pace, mininterval=pace, miniters=1, disable=not shown, **options)


def half_precision(device: str, bfloat16: bool = False) -> torch.dtype | None:
    """Return the 16-bit type to compute in, or None for float32. A CPU uses one only if asked."""
    if device != "cuda":
        return torch.bfloat16 if bfloat16 and device == "cpu" else None
    native = torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if native else torch.float16


def describe(device: str, bfloat16: bool) -> dict[str, object]:
    """Say what a run computes on, and in what precision, for its manifest."""
    precision = str(half_precision(device, bfloat16) or torch.float32)
    found = {"device": device, "threads": torch.get_num_threads(), "precision": precision}
    if device == "cuda":
        found["gpu"] = torch.cuda.get_device_name()
    if hasattr(os, "nice"):
        found["niceness"] = os.nice(0)
    return found
