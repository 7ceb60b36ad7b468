"""The least-squares sigmoid through a hit curve, and its integral δ over [−6, 6]."""

import numpy as np

from hopscope.core.compute import kernel

_SATURATED = 18.0  # beyond this logit the sigmoid is 0 or 1 to within 2e-8
_SMALLEST_AREA = 1e-9
_TOLERANCE = 1.5e-8  # as in MINPACK
_MAX_STEPS = 100


@kernel
def sigmoid_areas(counts: np.ndarray, x: np.ndarray, fewest: int) -> np.ndarray:
    """δ for each row of `counts`, or NaN for a row of fewer than `fewest` neighbours.

    `counts[i]` is the number of neighbours that window i is the first to hold, at the evenly spaced
    `x[i]`. One more column counts those that no window holds.
    """
    windows = len(x)
    areas = np.full(len(counts), np.nan)
    hits, work = np.empty(windows), np.empty(windows)
    below, above = np.zeros(windows + 1), np.zeros(windows + 1)
    for row in range(len(counts)):
        total = most = 0
        for i in range(windows + 1):
            total, most = total + counts[row, i], max(most, counts[row, i])
        if total < fewest:
            continue
        held = 0
        for i in range(windows):
            held += counts[row, i]
            hits[i] = held
        if held == 0:
            areas[row] = 6 - x[-1]
            continue
        if most == total:
            # No finite slope fits a single step best. In the limit, it lies midway between two windows.
            areas[row] = min(6 - x[_reaches(hits, float(total))] + (x[1] - x[0]) / 2, 12)
            continue
        for i in range(windows):
            hits[i] /= total
        from_left = from_right = 0.0  # kept out of the arrays, where each sum would wait for a store
        for i in range(windows):
            from_left += hits[i] ** 2
            from_right += (1 - hits[windows - 1 - i]) ** 2
            below[i + 1], above[windows - 1 - i] = from_left, from_right
        areas[row] = _best_area(hits, x, below, above, work)
    return areas


@kernel
def _reaches(hits: np.ndarray, level: float) -> int:
    below = 0  # `hits` ascend, so this counts up to the window; np.searchsorted is slow to compile
    for i in range(len(hits) - 1):
        below += hits[i] < level * (1 - 1e-12)
    return below


@kernel
def _best_area(
    hits: np.ndarray, x: np.ndarray, below: np.ndarray, above: np.ndarray, work: np.ndarray
) -> float:
    """The error has several minima, so fit from the quartiles and from the moments, and keep the better."""
    stride = x[1] - x[0]
    quartile_range = max(x[_reaches(hits, 0.75)] - x[_reaches(hits, 0.25)], stride)
    error, area = _fit(hits, x, below, above, work, 2.2 / quartile_range, x[_reaches(hits, 0.5)])
    total = hits.sum()
    slope = 1 / (stride * max(total - below[-1], 0.05))
    other_error, other_area = _fit(hits, x, below, above, work, slope, 6 - 12 * total / len(hits))
    return max(area if error <= other_error else other_area, _SMALLEST_AREA)


@kernel
def _fit(
    hits: np.ndarray,
    x: np.ndarray,
    below: np.ndarray,
    above: np.ndarray,
    work: np.ndarray,
    slope: float,
    pivot: float,
) -> tuple[float, float]:
    """Levenberg–Marquardt on the logit slope·(x − pivot) + offset. Returns the squared error and δ."""
    offset, damping = 0.0, 1e-3
    error, ss, so, oo, rs, ro = _normal_equations(hits, x, below, above, work, slope, pivot, offset)
    for _ in range(_MAX_STEPS):
        damped_ss, damped_oo = ss * (1 + damping) + 1e-30, oo * (1 + damping) + 1e-30
        determinant = damped_ss * damped_oo - so * so
        slope_step = (damped_oo * rs - so * ro) / determinant
        offset_step = (damped_ss * ro - so * rs) / determinant
        if not slope_step * rs + offset_step * ro > _TOLERANCE * error + 1e-14:
            break
        new_slope, new_offset = max(slope + slope_step, slope / 10), offset + offset_step
        trial = _normal_equations(hits, x, below, above, work, new_slope, pivot, new_offset)
        if trial[0] < error:
            error, ss, so, oo, rs, ro = trial
            slope, offset, damping = new_slope, new_offset, damping / 10
        else:
            damping = max(damping * 10, 0.01)
    top, bottom = slope * (6 - pivot) + offset, slope * (-6 - pivot) + offset
    if slope < 1e-7:  # a flat curve, where the difference of softpluses cancels
        return error, 12 / (1 + np.exp(-offset))
    return error, (np.logaddexp(0.0, top) - np.logaddexp(0.0, bottom)) / slope


@kernel
def _normal_equations(
    hits: np.ndarray,
    x: np.ndarray,
    below: np.ndarray,
    above: np.ndarray,
    work: np.ndarray,
    slope: float,
    pivot: float,
    offset: float,
) -> tuple[float, float, float, float, float, float]:
    """The squared error, JᵀJ and Jᵀr for slope (s) and offset (o).

    Only windows where the sigmoid is not saturated are visited. `below` and `above` hold the error of
    the rest, as running sums of h² from the left and of (1 − h)² from the right.
    """
    windows, rise = len(x), slope * (x[1] - x[0])
    first_logit = slope * (x[0] - pivot) + offset
    start = int(min(max(np.ceil((-_SATURATED - first_logit) / rise), 0.0), windows))
    stop = int(min(max(np.ceil((_SATURATED - first_logit) / rise), start), windows))
    count = stop - start
    # On an even grid exp(−logit) is a geometric series, which doubles without calling exp.
    work[0], ratio, filled = np.exp(-first_logit - rise * start), np.exp(-rise), 1
    while filled < count:
        extension = work[filled:count]
        for i in range(min(filled, count - filled)):
            extension[i] = work[i] * ratio
        ratio, filled = ratio * ratio, 2 * filled
    error, ss, so, oo, rs, ro = below[start] + above[stop], 0.0, 0.0, 0.0, 0.0, 0.0
    hits, x = hits[start:stop], x[start:stop]
    for i in range(count):
        fitted = 1 / (1 + work[i])
        residual = hits[i] - fitted
        by_offset = fitted * (1 - fitted)
        by_slope = by_offset * (x[i] - pivot)
        error += residual * residual
        ss += by_slope * by_slope
        so += by_slope * by_offset
        oo += by_offset * by_offset
        rs += residual * by_slope
        ro += residual * by_offset
    return error, ss, so, oo, rs, ro
