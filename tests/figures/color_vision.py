"""How far apart two colours look, to readers with and without red-green colour blindness."""

import numpy as np

from kaosgui.figures.colors import channels

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
_VISIONS = np.array(
    [
        np.eye(3),
        [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
        [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]],
    ]
)
_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def seen(color):
    """CIELAB in usual vision, protanopia and deuteranopia."""
    rgb = np.array(channels(color)) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    xyz = np.clip(_VISIONS @ linear, 0, 1) @ _TO_XYZ.T / _TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def apart(one, other):
    """The CIE76 difference in the vision that finds them most alike. About 2 can just be seen."""
    return np.linalg.norm(seen(one) - seen(other), axis=1).min()
