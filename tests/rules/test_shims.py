"""Code of ours that stands in for a dependency."""

import cmath
import ctypes
import random

import pytest

from tests.lean_rules import RELEASE
from tests.workspaces import run


def test_rdft_is_the_fourier_transform_in_fft2d_layout(tmp_path):
    run("c++", "-shared", "-fPIC", RELEASE / "shims/rdft.cc", "-o", tmp_path / "rdft.so")
    rdft = ctypes.CDLL(str(tmp_path / "rdft.so")).rdft
    rng = random.Random(3)
    for n in (2, 4, 8, 64):
        state, table = (ctypes.c_int * 4)(), (ctypes.c_double * (n // 2))()
        for _ in range(2):  # The second call reuses the table.
            signal = [rng.uniform(-1, 1) for _ in range(n)]
            terms = [
                sum(x * cmath.exp(2j * cmath.pi * j * k / n) for j, x in enumerate(signal))
                for k in range(n // 2 + 1)
            ]
            expected = [part for term in terms[:-1] for part in (term.real, term.imag)]
            expected[1] = terms[-1].real
            values = (ctypes.c_double * n)(*signal)
            rdft(n, 1, values, state, table)
            assert list(values) == pytest.approx(expected, abs=1e-12)
