"""The network's arithmetic, on whole rows held in the processor's vector registers.

NumPy's call overhead is many times this work, and Numba's own matrix product needs SciPy.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir

WIDTH = 64
_numba: Any = numba
_ROW = ir.VectorType(ir.FloatType(), WIDTH)
_INDEX = ir.IntType(32)
_FAST = ("fast",)


class _Rows:
    """Writes instructions for rows of float32, given their addresses."""

    def __init__(self, builder: Any) -> None:
        self.builder = builder

    def load(self, address: Any, row: Any = None) -> Any:
        rows = self.builder.bitcast(address, _ROW.as_pointer())
        return self.builder.load(self.builder.gep(rows, [row or _INDEX(0)]), align=4)

    def store(self, address: Any, row: Any) -> None:
        self.builder.store(row, self.builder.bitcast(address, _ROW.as_pointer()), align=4)

    def add(self, one: Any, other: Any) -> Any:
        return self.builder.fadd(one, other, flags=_FAST)

    def times(self, one: Any, other: Any) -> Any:
        return self.builder.fmul(one, other, flags=_FAST)

    def positive(self, row: Any) -> Any:
        above = self.builder.fcmp_ordered(">", row, _ROW(None), flags=_FAST)
        return self.builder.select(above, row, _ROW(None))

    def repeated(self, number: Any) -> Any:
        first = self.builder.insert_element(_ROW(None), number, _INDEX(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(_INDEX, WIDTH)(None))

    def mean(self, row: Any) -> Any:
        """In every place of the row."""
        for bit in range(WIDTH.bit_length() - 1):
            partners = ir.VectorType(_INDEX, WIDTH)([place ^ 1 << bit for place in range(WIDTH)])
            row = self.add(row, self.builder.shuffle_vector(row, row, partners))
        return self.times(row, _ROW([1 / WIDTH] * WIDTH))

    def plus_product(self, start: Any, address: Any, matrix: Any) -> Any:
        total = _numba.core.cgutils.alloca_once_value(self.builder, start)
        with _numba.core.cgutils.for_range(self.builder, _INDEX(WIDTH)) as loop:
            factor = self.repeated(self.builder.load(self.builder.gep(address, [loop.index])))
            term = self.times(factor, self.load(matrix, loop.index))
            self.builder.store(self.add(self.builder.load(total), term), total)
        return self.builder.load(total)


def _operation(write: Callable[..., None]) -> Callable[..., None]:
    """Compiled code calls the result with contiguous arrays, and `write` gets their addresses."""

    def typer(_context: Any, *arrays: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, values: Any) -> None:
            given = zip(arrays, _numba.core.cgutils.unpack_tuple(builder, values[0]), strict=True)
            write(_Rows(builder), *(context.make_array(kind)(context, builder, v).data for kind, v in given))

        return numba.void(_numba.types.StarArgTuple(arrays)), generate

    operation: Callable[..., None] = _numba.extending.intrinsic(typer)
    return operation


@_operation
def multiply(rows: _Rows, result: Any, row: Any, matrix: Any) -> None:
    """result = row @ matrix"""
    rows.store(result, rows.plus_product(_ROW(None), row, matrix))


@_operation
def add_product(rows: _Rows, total: Any, row: Any, matrix: Any) -> None:
    """total += row @ matrix"""
    rows.store(total, rows.plus_product(rows.load(total), row, matrix))


@_operation
def add_gated(rows: _Rows, total: Any, row: Any, shift: Any, gate: Any) -> None:
    """total += max(row + shift, 0) * gate"""
    message = rows.times(rows.positive(rows.add(rows.load(row), rows.load(shift))), rows.load(gate))
    rows.store(total, rows.add(rows.load(total), message))


@_operation
def rectify(rows: _Rows, row: Any) -> None:
    """row = max(row, 0)"""
    rows.store(row, rows.positive(rows.load(row)))


@_operation
def normalise(rows: _Rows, result: Any, row: Any) -> None:
    """result = row, with a mean of 0 and a variance of 1"""
    builder, numbers = rows.builder, rows.load(row)
    centred = builder.fsub(numbers, rows.mean(numbers))
    variance = builder.extract_element(rows.mean(rows.times(centred, centred)), _INDEX(0))
    root = builder.module.declare_intrinsic("llvm.sqrt", [_ROW.element])
    deviation = builder.call(root, [rows.add(variance, _ROW.element(1e-5))])
    rows.store(result, rows.times(centred, rows.repeated(builder.fdiv(_ROW.element(1), deviation))))
