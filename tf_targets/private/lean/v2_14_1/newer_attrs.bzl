"""Attributes that later releases gave to ops of this one."""

# Those that change no result here: with the listed values, or with any if the list is empty.
# `tflibs gen` warns of every other attribute that the release lacks.
HARMLESS_ATTRS = {
    "Tshape": ["int32"],
    "bad_indices_policy": ["", "DEFAULT"],
    "debug_name": [],
    # These choose threads.
    "force_synchronous": [],
    "use_unbounded_threadpool": [],
    # Hints for XLA, and for the gradients that Python makes.
    "grad_a": [],
    "grad_b": [],
    "grad_x": [],
    "grad_y": [],
    "is_stateless": [],
    "sparse_gradient": [],
}
