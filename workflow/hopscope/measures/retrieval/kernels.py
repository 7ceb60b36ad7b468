"""From one block of scores to the ranks of the wanted items, under every prior.

The catalogue is in order of falling count. So a band of like popularity is a range of columns, and a prior
adds nearly the same to all of a chunk, whose highest score then rules most of the catalogue out unread.
"""

import numpy as np

from hopscope.core.compute import kernel

CHUNK = 64
NEVER = np.float32(-np.inf)  # the score of an item that cannot be offered


@kernel
def rank_block(
    scores: np.ndarray,
    first_query: int,
    lacking: np.ndarray,
    given: tuple[np.ndarray, np.ndarray],
    wanted: tuple[np.ndarray, np.ndarray],
    log_counts: np.ndarray,
    bands: np.ndarray,
    priors: np.ndarray,
    k: int,
    salts: np.ndarray,
    mute: np.ndarray,
    ranks: np.ndarray,
    matched_auc: np.ndarray,
) -> np.ndarray:
    """Fill these queries' `ranks` and `matched_auc`, and give the offered items, padded with -1.

    `scores` is overwritten. Its `lacking` columns, of items without a vector, hold 0. `given` and `wanted`
    are CSR pointers and indices. `bands[item]` is the range of its band. A `mute` query has no vector.
    """
    size = len(log_counts)
    offered = np.full((len(priors), len(scores), k), -1, np.int32)
    peaks, floors = np.empty(-(-size // CHUNK), np.float32), np.empty(-(-size // CHUNK))
    place = np.zeros(size, np.uint16)
    for number in range(len(scores)):
        row = scores[number][:size]  # iterating would hide that it is contiguous, so no loop would vectorise
        query = first_query + number
        start = wanted[0][query]
        known = _in_catalogue(given[1][given[0][query] : given[0][query + 1]], size)
        sought = _in_catalogue(wanted[1][start : wanted[0][query + 1]], size)
        spread = _spread(row, size - len(lacking)) if len(priors) > 1 or priors[0] else 1.0
        for item in lacking:
            row[item] = NEVER
        for item in known:
            row[item] = NEVER
        if not mute[query]:
            _chunk_peaks(row, peaks)
            for variant, prior in enumerate(priors):
                top = _top(row, peaks, floors, log_counts, prior * spread, k, salts[query])
                for rank, item in enumerate(top):
                    place[item], offered[variant, number, rank] = rank + 1, item
                for entry, item in enumerate(sought):
                    ranks[variant, start + entry] = place[item]
                for item in top:
                    place[item] = 0
        shares = _matched_auc(row, known, sought, log_counts, bands, priors, spread)
        for variant, share in enumerate(shares):
            matched_auc[variant, query] = 0.0 if mute[query] and not np.isnan(share) else share
    return offered


@kernel
def _in_catalogue(items: np.ndarray, size: int) -> np.ndarray:
    return items[: _below(items, size)]


@kernel
def _below(items: np.ndarray, limit: int) -> int:
    """np.searchsorted, which takes seconds to compile."""
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if items[middle] < limit else (low, middle)
    return low


@kernel
def _spread(row: np.ndarray, count: int) -> float:
    """The standard deviation, or 1 where all scores are equal and the prior alone decides."""
    total = squares = 0.0
    for item in range(len(row)):
        score = np.float64(row[item])
        total += score
        squares += score * score
    variance = squares / count - (total / count) ** 2
    return np.sqrt(variance) if variance > 0 else 1.0


@kernel
def _chunk_peaks(row: np.ndarray, peaks: np.ndarray) -> None:
    """The maximum of floats does not vectorise, so it is taken over integers in the same order."""
    bits, peak_bits = row.view(np.int32), peaks.view(np.int32)
    whole = len(row) // CHUNK
    for chunk in range(whole):
        part = bits[chunk * CHUNK : (chunk + 1) * CHUNK]
        peak = np.int32(-(2**31))
        for item in range(CHUNK):
            peak = max(peak, np.int32(part[item] ^ ((part[item] >> 31) & 0x7FFFFFFF)))
        peak_bits[chunk] = peak ^ ((peak >> 31) & 0x7FFFFFFF)
    if whole < len(peaks):
        peaks[whole] = NEVER
        for score in row[whole * CHUNK :]:
            peaks[whole] = max(peaks[whole], score)


@kernel
def _top(
    row: np.ndarray,
    peaks: np.ndarray,
    floors: np.ndarray,
    log_counts: np.ndarray,
    weight: float,
    k: int,
    salt: np.uint64,
) -> np.ndarray:
    """Up to k items, best first. Ties go by a hash of the query's salt and the item."""
    last = len(row) - 1
    low, high = (CHUNK - 1, 0) if weight >= 0 else (0, CHUNK - 1)  # where the prior adds least and most
    values, draws, items = np.full(k, -np.inf), np.zeros(k, np.uint64), np.zeros(k, np.int32)
    for chunk, peak in enumerate(peaks):
        floors[chunk] = peak + weight * log_counts[min(chunk * CHUNK + low, last)]
    bar = _kth_highest(floors, k)  # k items score at least this
    filled = 0
    for chunk, peak in enumerate(peaks):
        start = chunk * CHUNK
        if peak == NEVER or peak + weight * log_counts[min(start + high, last)] < bar:
            continue
        for item in range(start, min(start + CHUNK, last + 1)):
            value = row[item] + weight * log_counts[item]
            if value < bar or row[item] == NEVER:
                continue
            draw = (np.uint64(item) ^ salt) * np.uint64(0x9E3779B97F4A7C15)
            draw = (draw ^ (draw >> np.uint64(32))) * np.uint64(0xBF58476D1CE4E5B9)
            slot = filled
            while slot and (
                value > values[slot - 1] or (value == values[slot - 1] and draw > draws[slot - 1])
            ):
                if slot < k:
                    values[slot], draws[slot], items[slot] = (
                        values[slot - 1],
                        draws[slot - 1],
                        items[slot - 1],
                    )
                slot -= 1
            if slot < k:
                values[slot], draws[slot], items[slot] = value, draw, item
                filled = min(filled + 1, k)
                bar = max(bar, values[k - 1])
    return items[:filled]


@kernel
def _kth_highest(values: np.ndarray, k: int) -> float:
    highest = np.full(k, -np.inf)
    for value in values:
        if value > highest[k - 1]:
            slot = k - 1
            while slot and value > highest[slot - 1]:
                highest[slot] = highest[slot - 1]
                slot -= 1
            highest[slot] = value
    return highest[k - 1]


@kernel
def _matched_auc(
    row: np.ndarray,
    known: np.ndarray,
    sought: np.ndarray,
    log_counts: np.ndarray,
    bands: np.ndarray,
    priors: np.ndarray,
    spread: float,
) -> np.ndarray:
    """Under each prior; NaN if no wanted item shares its band with another. It overwrites the row."""
    own = np.empty(len(sought), np.float32)
    for entry, item in enumerate(sought):
        own[entry], row[item] = row[item], np.nan  # neither above, below nor tied
    for item in known:
        row[item] = np.nan
    totals, judged = np.zeros(len(priors)), 0
    for entry, item in enumerate(sought):
        start, stop = bands[item, 0], bands[item, 1]
        others = stop - start - _within(known, start, stop) - _within(sought, start, stop)
        if others:
            judged += 1
            halves = 0
            for variant, prior in enumerate(priors):
                if variant == 0 or log_counts[start] != log_counts[stop - 1]:
                    halves = _halves_below(
                        row[start:stop], log_counts[start:stop], own[entry], log_counts[item], prior * spread
                    )
                totals[variant] += halves / (2 * others)
    for variant in range(len(totals)):
        totals[variant] /= judged
    return totals


@kernel
def _within(items: np.ndarray, start: int, stop: int) -> int:
    return _below(items, stop) - _below(items, start)


@kernel
def _halves_below(
    scores: np.ndarray, log_counts: np.ndarray, own: float, own_log: float, weight: float
) -> int:
    """Two for each score below `own`, and one for each tie."""
    halves, step = np.int32(0), np.float32(weight)
    for item in range(len(scores)):
        score = scores[item] + step * (log_counts[item] - own_log)
        halves = np.int32(halves + np.int32(score < own) + np.int32(score <= own))
    return int(halves)
