"""Skip-gram's update with negative sampling, in explicit vector instructions.

All nodes of a window share one draw of negatives, so an update is three small matrix products whose operands
stay in registers. numba does not find that form by itself; hence the `_Lanes` type. It lives in this file
because numba's cache notices edits to a kernel's own file only.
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
def _multiply_add(_: Any, left: Any, right: Any, addend: Any) -> Any:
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
    """Update both float32 matrices in place, window by window.

    Around walks[w, i], the nodes within reaches[w, i] steps learn, at rates[w], to predict that centre and
    not negatives[w, i]. Rows are contiguous, and a multiple of ROW_MULTIPLE wide.
    """
    width, length, draws = nodes.shape[1], walks.shape[1], negatives.shape[2]
    # Rows are kept as offsets into the matrices.
    window = np.empty(length, np.int64)
    targets = np.empty(GROUP, np.int64)
    target_rates = np.empty(GROUP, np.float32)
    steps = np.empty(length * GROUP + ROW_MULTIPLE, np.float32)
    for w in range(len(walks)):
        for i in range(length):
            size = 0
            for j in range(max(0, i - reaches[w, i]), min(length, i + reaches[w, i] + 1)):
                if j != i:
                    window[size] = walks[w, j] * width
                    size += 1
            upcoming = min(i + 1, length - 1)
            _fetch_row(contexts, walks[w, upcoming] * width)
            for k in range(draws):
                _fetch_row(contexts, negatives[w, upcoming, k] * width)
            _fetch_row(nodes, walks[min(w + 1, len(walks) - 1), i] * width)

            centre = walks[w, i]
            for first in range(0, draws + 1, GROUP):
                for k in range(GROUP):
                    # Spare places, and negatives that are the centre itself, learn at rate zero.
                    target = negatives[w, i, first + k - 1] if 0 < first + k <= draws else centre
                    targets[k] = target * width
                    target_rates[k] = rates[w] if first + k == 0 or target != centre else 0
                _write_products(nodes, contexts, window, size, targets, steps)
                _apply_sigmoid(steps, size * GROUP)
                for j in range(size):
                    if first == 0:
                        steps[j * GROUP] -= np.float32(1)
                    for k in range(GROUP):
                        steps[j * GROUP + k] *= -target_rates[k]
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
    t0, t1, t2, t3, t4, t5 = targets[0], targets[1], targets[2], targets[3], targets[4], targets[5]
    for j in range(size):
        s0 = s1 = s2 = s3 = s4 = s5 = _repeat(0)
        for column in range(0, nodes.shape[1], _LANES):
            node = _load(nodes, window[j] + column)
            s0 = _multiply_add(node, _load(contexts, t0 + column), s0)
            s1 = _multiply_add(node, _load(contexts, t1 + column), s1)
            s2 = _multiply_add(node, _load(contexts, t2 + column), s2)
            s3 = _multiply_add(node, _load(contexts, t3 + column), s3)
            s4 = _multiply_add(node, _load(contexts, t4 + column), s4)
            s5 = _multiply_add(node, _load(contexts, t5 + column), s5)
        at = j * GROUP
        products[at], products[at + 1], products[at + 2] = _total(s0), _total(s1), _total(s2)
        products[at + 3], products[at + 4], products[at + 5] = _total(s3), _total(s4), _total(s5)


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
    for column in range(0, nodes.shape[1], _LANES):
        c0, c1 = _load(contexts, targets[0] + column), _load(contexts, targets[1] + column)
        c2, c3 = _load(contexts, targets[2] + column), _load(contexts, targets[3] + column)
        c4, c5 = _load(contexts, targets[4] + column), _load(contexts, targets[5] + column)
        d0 = d1 = d2 = d3 = d4 = d5 = _repeat(0)
        for j in range(size):
            at = j * GROUP
            g0, g1, g2 = _repeat(steps[at]), _repeat(steps[at + 1]), _repeat(steps[at + 2])
            g3, g4, g5 = _repeat(steps[at + 3]), _repeat(steps[at + 4]), _repeat(steps[at + 5])
            node = _load(nodes, window[j] + column)
            d0, d1, d2 = _multiply_add(g0, node, d0), _multiply_add(g1, node, d1), _multiply_add(g2, node, d2)
            d3, d4, d5 = _multiply_add(g3, node, d3), _multiply_add(g4, node, d4), _multiply_add(g5, node, d5)
            node = _multiply_add(g2, c2, _multiply_add(g1, c1, _multiply_add(g0, c0, node)))
            node = _multiply_add(g5, c5, _multiply_add(g4, c4, _multiply_add(g3, c3, node)))
            _store(nodes, window[j] + column, node)
        # Added to what is stored now, because a node may be drawn twice.
        for k, change in enumerate((d0, d1, d2, d3, d4, d5)):
            at = targets[k] + column
            _store(contexts, at, _multiply_add(_repeat(1), change, _load(contexts, at)))
