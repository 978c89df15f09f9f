"""The convolution, written out in NumPy."""

import numpy as np


def row(signal, mask, edges="zero"):
    reach = len(mask)
    padded = np.pad(signal, reach, "constant" if edges == "zero" else edges)
    return np.convolve(padded, mask)[reach + (len(mask) - 1) // 2 :][: len(signal)]


def rows(signal, masks, edges="zero"):
    return np.array([row(signal, mask, edges) for mask in masks])


def reduced(signals, masks, edges="zero", hop=1, output="coefficients"):
    whole = np.apply_along_axis(rows, -1, np.asarray(signals, float), masks, edges)[..., ::hop]
    return {"coefficients": whole, "magnitude": abs(whole), "power": abs(whole) ** 2}[output]


def assert_close(found, expected):
    assert found.shape == expected.shape
    np.testing.assert_allclose(found, expected, 0, 100 * np.finfo(found.dtype).eps * abs(expected).max())
