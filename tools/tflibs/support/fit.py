"""Whether a build can run a model. The routes read this without importing the model reader."""

from typing import NamedTuple


class Support(NamedTuple):
    runs: bool
    # Why not, or else on what conditions.
    notes: tuple[str, ...]


class Fit(NamedTuple):
    """What a route needs to know of a model on one device."""

    chosen_kernels: Support
    every_kernel: Support
    needs_xla: bool = False
