"""Skip-gram's update with negative sampling, in explicit vector instructions.

A window is cut into teams of adjacent nodes. A team shares one draw of negatives, which stays in registers.
Each draw serves several teams, far enough apart to be unrelated and close enough for its rows to stay cached.

numba does not find the vector form by itself; hence the `_Lanes` type. It lives in this file because numba's
cache notices edits to a kernel's own file only.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from hopscope.compute import kernel

ROW_MULTIPLE = 16  # a row is whole cache lines, and so whole registers
GROUP = 6  # targets held in registers at once: the centre and the default five negatives
TEAM = 3  # a draw shared by the whole window is faster, but raises I_S by 0.02 over gensim's
DRAW_LAG = 23  # tokens between two uses of a draw

_LANES = 16 if binding.get_host_cpu_features().get("avx512f") else 8
_VECTOR = ir.VectorType(ir.FloatType(), _LANES)
_INT = ir.IntType(32)


class _Lanes(types.Type):
    """One register of float32 values."""

    def __init__(self) -> None:
        super().__init__(name=f"float32x{_LANES}")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: _Lanes) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_lanes = _Lanes()
# Callers omit an intrinsic's first argument, the typing context, which numba's own annotations overlook.
_instruction: Callable[[Any], Any] = intrinsic


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), _VECTOR.as_pointer())


def _call(builder: Any, name: str, result: Any, arguments: list[Any], **options: Any) -> Any:
    function_type = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, function_type, name)
    return builder.call(function, arguments, **options)


@_instruction
def _load(_: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _lanes(array, types.intp), emit


@_instruction
def _store(_: Any, array: Any, offset: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.void(array, types.intp, _lanes), emit


@_instruction
def _prefetch(_: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
        for_writing, keep_close, is_data = _INT(1), _INT(3), _INT(1)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), [address, for_writing, keep_close, is_data])

    return types.void(array, types.intp), emit


@_instruction
def _repeat(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], _INT(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INT, _LANES)(None))

    return _lanes(types.float32), emit


@_instruction
def _fma(_: Any, left: Any, right: Any, addend: Any) -> Any:
    """left × right + addend, fused where the processor can."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, f"llvm.fmuladd.v{_LANES}f32", _VECTOR, list(arguments))

    return _lanes(_lanes, _lanes, _lanes), emit


@_instruction
def _total(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name = f"llvm.vector.reduce.fadd.v{_LANES}f32"
        return _call(builder, name, ir.FloatType(), [ir.FloatType()(0), arguments[0]], fastmath=("fast",))

    return types.float32(_lanes), emit


@kernel
def train_on_walks(
    nodes: np.ndarray,
    contexts: np.ndarray,
    walks: np.ndarray,
    reaches: np.ndarray,
    negatives: np.ndarray,
    rates: np.ndarray,
) -> None:
    """Update both float32 matrices in place. Their rows are contiguous, and a multiple of ROW_MULTIPLE wide.

    The nodes within reaches[w, i] steps of walks[w, i] learn, at rates[w], to predict that centre and not
    their negatives. `negatives` has a row per token; team t takes the one t × DRAW_LAG tokens back.
    """
    width, length, (tokens, draws) = nodes.shape[1], walks.shape[1], negatives.shape
    window = np.empty(length, np.int64)  # rows are kept as offsets into the matrices
    targets = np.empty((length, GROUP), np.int64)
    steps = np.empty((length, GROUP), np.float32)
    flat_steps = steps.reshape(-1)
    for token in range(tokens):
        w, i = divmod(token, length)
        size = 0
        for j in range(max(0, i - reaches[w, i]), min(length, i + reaches[w, i] + 1)):
            if j != i:
                window[size] = walks[w, j] * width
                size += 1
        _fetch_row(contexts, walks[w, min(i + 1, length - 1)] * width)
        _fetch_row(nodes, walks[min(w + 1, len(walks) - 1), i] * width)
        for k in range(draws):
            _fetch_row(contexts, negatives[min(token + 1, tokens - 1), k] * width)

        centre, rate = walks[w, i] * width, np.float32(rates[w])
        for first in range(0, draws + 1, GROUP):
            for team in range(-(-size // TEAM)):
                draw = (token - team * DRAW_LAG) % tokens
                for k in range(GROUP):
                    is_negative = 0 < first + k <= draws
                    targets[team, k] = negatives[draw, first + k - 1] * width if is_negative else centre
            _write_products(nodes, contexts, window, size, targets, steps)
            _apply_sigmoid(flat_steps, size * GROUP)
            for j in range(size):
                positive = (np.float32(1) - steps[j, 0]) * rate
                for k in range(GROUP):  # spare places, and negatives that are the centre, learn nothing
                    steps[j, k] *= -rate if targets[j // TEAM, k] != centre else np.float32(0)
                if first == 0:
                    steps[j, 0] = positive
            _apply_steps(nodes, contexts, window, size, targets, steps)


@kernel
def _fetch_row(matrix: np.ndarray, row: int) -> None:
    for column in range(0, matrix.shape[1], ROW_MULTIPLE):
        _prefetch(matrix, row + column)


@kernel
def _write_products(
    nodes: np.ndarray,
    contexts: np.ndarray,
    window: np.ndarray,
    size: int,
    targets: np.ndarray,
    products: np.ndarray,
) -> None:
    for j in range(size):
        team = j // TEAM
        t0, t1, t2 = targets[team, 0], targets[team, 1], targets[team, 2]
        t3, t4, t5 = targets[team, 3], targets[team, 4], targets[team, 5]
        s0 = s1 = s2 = s3 = s4 = s5 = _repeat(0)
        for column in range(0, nodes.shape[1], _LANES):
            node = _load(nodes, window[j] + column)
            s0 = _fma(node, _load(contexts, t0 + column), s0)
            s1 = _fma(node, _load(contexts, t1 + column), s1)
            s2 = _fma(node, _load(contexts, t2 + column), s2)
            s3 = _fma(node, _load(contexts, t3 + column), s3)
            s4 = _fma(node, _load(contexts, t4 + column), s4)
            s5 = _fma(node, _load(contexts, t5 + column), s5)
        products[j, 0], products[j, 1], products[j, 2] = _total(s0), _total(s1), _total(s2)
        products[j, 3], products[j, 4], products[j, 5] = _total(s3), _total(s4), _total(s5)


@kernel
def _apply_sigmoid(values: np.ndarray, count: int) -> None:
    """Within 1e-5. exp(-x) is a short series for exp(-x/32), squared five times, which vectorises."""
    one, limit = np.float32(1), np.float32(16)
    for at in range(count):
        x = min(max(values[at], -limit), limit) * np.float32(-1 / 32)
        power = one + x * (one + x * (np.float32(1 / 2) + x * (np.float32(1 / 6) + x * np.float32(1 / 24))))
        for _ in range(5):
            power *= power
        values[at] = one / (one + power)


@kernel
def _apply_steps(
    nodes: np.ndarray,
    contexts: np.ndarray,
    window: np.ndarray,
    size: int,
    targets: np.ndarray,
    steps: np.ndarray,
) -> None:
    for team in range(-(-size // TEAM)):
        t0, t1, t2 = targets[team, 0], targets[team, 1], targets[team, 2]
        t3, t4, t5 = targets[team, 3], targets[team, 4], targets[team, 5]
        # Unsigned, which spares the check for negative indices.
        members = range(np.uint64(team * TEAM), np.uint64(min(size, (team + 1) * TEAM)))
        for column in range(0, nodes.shape[1], _LANES):
            c0, c1 = _load(contexts, t0 + column), _load(contexts, t1 + column)
            c2, c3 = _load(contexts, t2 + column), _load(contexts, t3 + column)
            c4, c5 = _load(contexts, t4 + column), _load(contexts, t5 + column)
            d0 = d1 = d2 = d3 = d4 = d5 = _repeat(0)
            for j in members:
                g0, g1, g2 = _repeat(steps[j, 0]), _repeat(steps[j, 1]), _repeat(steps[j, 2])
                g3, g4, g5 = _repeat(steps[j, 3]), _repeat(steps[j, 4]), _repeat(steps[j, 5])
                node = _load(nodes, window[j] + column)
                d0, d1, d2 = _fma(g0, node, d0), _fma(g1, node, d1), _fma(g2, node, d2)
                d3, d4, d5 = _fma(g3, node, d3), _fma(g4, node, d4), _fma(g5, node, d5)
                node = _fma(g2, c2, _fma(g1, c1, _fma(g0, c0, node)))
                _store(nodes, window[j] + column, _fma(g5, c5, _fma(g4, c4, _fma(g3, c3, node))))
            # Added to what is stored now, because a node may be drawn twice.
            for row, change in ((t0, d0), (t1, d1), (t2, d2), (t3, d3), (t4, d4), (t5, d5)):
                _store(contexts, row + column, _fma(_repeat(1), change, _load(contexts, row + column)))
