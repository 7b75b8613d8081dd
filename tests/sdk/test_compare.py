"""When `tflibs run` says that an output matches."""

import numpy as np
import pytest

from tflibs.sdk.compare import compare


@pytest.mark.parametrize(
    ("actual", "expected", "dtype", "matches"),
    [
        ([100.005, 0.00005], [100, 0], "float", True),
        ([100, 0.02], [100, 0], "float", False),
        ([100, 0.00005], [100, 0], "double", False),
        ([1e-6, 5e-7], [1e-6, 0], "float", False),
        ([0.25, 2, -1e9], [700, 2, -1e9], "float", False),
        ([2, 10, 100, 1e3, 1e4, 1e5], [1, 10, 100, 1e3, 1e4, 1e5], "float", False),
        ([0.05, 3, -8], [0, 3, -8], "half", True),
        ([5, -1e9], [0, -1e9], "float", False),
        (2.0001, 2, "float", True),
        (3.0, 2, "float", False),
        ([1e308], [-1e308], "double", False),
        ([np.nan, np.inf], [np.nan, np.inf], "float", True),
        ([np.nan, np.nan], [np.nan, np.nan], "float", False),
        ([np.nan], [1.0], "float", False),
        ([1.0], [np.inf], "float", False),
        ([[1.0]], [1.0], "float", False),
        ([], [], "float", True),
        ([2**60], [2**60 + 1], "int64", False),
        ([2**60 + 1], [2.0**60], "int64", False),
        ([2**60], [2.0**60], "int64", True),
        (np.array([b"1"], object), [1], "string", False),
        (np.array([b"1\0"], object), np.array([b"1"], object), "string", False),
    ],
)
def test_outputs_are_compared(actual, expected, dtype, matches):
    assert (compare(np.array(actual), np.array(expected), dtype)[1] == "") == matches


@pytest.mark.parametrize("mask", [-1e4, -1e9, np.finfo(np.float32).min, -np.inf])
@pytest.mark.parametrize("masked", [1, 500, 990])
def test_no_mask_hides_an_error(mask, masked):
    expected = np.random.default_rng(masked).normal(0, 5, 1000).astype(np.float32)
    expected[:masked] += mask
    actual = expected.copy()
    assert compare(actual, expected, "float")[1] == ""
    actual[-1] += 0.01
    assert "differs in 1 of 1000" in compare(actual, expected, "float")[1]


@pytest.mark.parametrize("scale", [1e-6, 1, 30, 1e4])
@pytest.mark.parametrize("least", [0, -np.inf])
def test_another_order_of_a_sum_matches(scale, least):
    chance = np.random.default_rng(0)
    x, w = (chance.normal(size=shape).astype(np.float32) for shape in ((20, 512), (512, 200)))
    x *= scale / 512**0.5
    forwards, backwards = (np.maximum(y, least) for y in (x @ w, x[:, ::-1].copy() @ w[::-1]))
    error, difference = compare(forwards, backwards, "float")
    assert error > 0 and not difference
