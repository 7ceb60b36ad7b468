"""From one block of scores to the ranks of the wanted items, under every prior.

The catalogue is in order of falling count. So a band of like popularity is a range of columns, as the rare
and the new items are, and a prior adds about the same to all of a chunk, whose highest score then rules most
of the catalogue out unread.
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
    priors: tuple[np.ndarray, np.ndarray],
    log_counts: np.ndarray,
    extremes: np.ndarray,
    bands: np.ndarray,
    subsets: np.ndarray,
    k: int,
    salts: np.ndarray,
    mute: np.ndarray,
    ranks: np.ndarray,
    matched_auc: np.ndarray,
) -> np.ndarray:
    """Fill these queries' `ranks` and `matched_auc`, and give the offered items, padded with -1.

    `scores` is overwritten. Its `lacking` columns, of items without a vector, hold 0. `given` and `wanted`
    are CSR pointers and indices. `bands[item]` is the range of its band. A `mute` query has no vector.
    A prior is a weight and a row of `log_counts`, and `extremes` has each row's least and most by chunk.
    After a row for each prior, `ranks` has one for each range of `subsets`, which is ranked by itself.
    """
    size, (weights, decays) = len(bands), priors
    offered = np.full((len(weights), len(scores), k), -1, np.int32)
    peaks = np.empty(-(-size // CHUNK), np.float32)
    place, nothing = np.zeros(size, np.uint16), np.zeros(0, np.int32)
    for number in range(len(scores)):
        row = scores[number][:size]  # iterating would hide that it is contiguous, so no loop would vectorise
        query = first_query + number
        start = wanted[0][query]
        known = _in_catalogue(given[1][given[0][query] : given[0][query + 1]], size)
        sought = _in_catalogue(wanted[1][start : wanted[0][query + 1]], size)
        spread = _spread(row, size - len(lacking)) if len(weights) > 1 or weights[0] else 1.0
        for item in lacking:
            row[item] = NEVER
        for item in known:
            row[item] = NEVER
        if not mute[query]:
            _chunk_peaks(row, peaks)
            top = nothing
            for variant, decay in enumerate(decays):
                weight = weights[variant] * spread
                top = _top(row, peaks, log_counts[decay], extremes[decay], weight, k, salts[query], top)
                for rank, item in enumerate(top):
                    offered[variant, number, rank] = item
                _fill_ranks(ranks[variant, start:], top, 0, sought, place)
            for subset in range(len(subsets)):
                first, stop = subsets[subset, 0], subsets[subset, 1]
                best, part, own = NEVER, row[first:stop], peaks[: -((first - stop) // CHUNK)]
                for item in sought[_below(sought, first) : _below(sought, stop)]:
                    best = max(best, row[item])
                if best > NEVER:
                    _chunk_peaks(part, own)
                    if np.count_nonzero(own > best) < k:  # or else no wanted item is in the top
                        top = _top(part, own, log_counts[0], extremes[0], 0.0, k, salts[query], nothing)
                        _fill_ranks(ranks[len(weights) + subset, start:], top, first, sought, place)
        shares = _matched_auc(row, known, sought, log_counts, bands, priors, spread)
        for variant, share in enumerate(shares):
            matched_auc[variant, query] = 0.0 if mute[query] and not np.isnan(share) else share
    return offered


@kernel
def _fill_ranks(
    ranks: np.ndarray, top: np.ndarray, first: int, sought: np.ndarray, place: np.ndarray
) -> None:
    """`top` counts items from `first`. `place` is scratch space, and holds zeros before and after."""
    for rank, item in enumerate(top):
        place[first + item] = rank + 1
    for entry, item in enumerate(sought):
        ranks[entry] = place[item]
    for item in top:
        place[first + item] = 0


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
    log_counts: np.ndarray,
    extremes: np.ndarray,
    weight: float,
    k: int,
    salt: np.uint64,
    rivals: np.ndarray,
) -> np.ndarray:
    """Up to k items, best first. Ties go by a hash of the query's salt and the item.

    `rivals` are the best under a like prior, which spare it from reading the items that score less.
    """
    last = len(row) - 1
    low, high = extremes[int(weight < 0)], extremes[int(weight >= 0)]  # where the prior adds least and most
    values, draws, items = np.full(k, -np.inf), np.zeros(k, np.uint64), np.zeros(k, np.int32)
    floors, weakest = np.empty(len(peaks)), np.inf if len(rivals) == k else -np.inf
    for chunk, peak in enumerate(peaks):
        floors[chunk] = peak + weight * low[chunk]
    for item in rivals:
        weakest = min(weakest, row[item] + weight * log_counts[item])
    bar = max(_kth_highest(floors, k), weakest - 1e-9 * abs(weakest))  # k items score at least this
    filled = 0
    for chunk, peak in enumerate(peaks):
        start = chunk * CHUNK
        if peak == NEVER or peak + weight * high[chunk] < bar:
            continue
        least = bar - weight * high[chunk] - 1e-9 * abs(bar)  # of the scores that the prior could lift to it
        for item in range(start, min(start + CHUNK, last + 1)):
            if row[item] < least:
                continue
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
    priors: tuple[np.ndarray, np.ndarray],
    spread: float,
) -> np.ndarray:
    """Under each prior; NaN if no wanted item shares its band with another. It overwrites the row."""
    own = np.empty(len(sought), np.float32)
    for entry, item in enumerate(sought):
        own[entry], row[item] = row[item], np.nan  # neither above, below nor tied
    for item in known:
        row[item] = np.nan
    weights, decays = priors
    totals, judged = np.zeros(len(weights)), 0
    for entry, item in enumerate(sought):
        start, stop = bands[item, 0], bands[item, 1]
        others = stop - start - _within(known, start, stop) - _within(sought, start, stop)
        if others:
            judged += 1
            halves, level = 0, log_counts[0, start] == log_counts[0, stop - 1]
            for variant, decay in enumerate(decays):
                if variant == 0 or decay or not level:  # or else the prior adds the same to all
                    logs, weight = log_counts[decay], weights[variant] * spread
                    halves = _halves_below(row[start:stop], logs[start:stop], own[entry], logs[item], weight)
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
