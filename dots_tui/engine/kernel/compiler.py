"""How kernel functions are compiled and cached, and the processor instructions that they use."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any
"""A NumPy record. Compiled code passes it by address and reads its fields as attributes."""
Array = Any

# Numba checks a signed index for being negative at every use, so indexes are cast to these.
byte = cast(Callable[[int], int], np.uint8)
unsigned = cast(Callable[[int], int], np.uint64)
signed = cast(Callable[[int], int], np.int64)

_numba: Any = numba
_FOLDER = Path(__file__).parent


def _compile(function: Function, **options: bool) -> Function:
    # Nothing in the kernel allocates, so it needs no reference counting.
    jit = _numba.njit(_nrt=False, no_cfunc_wrapper=True, error_model="numpy", **options)
    return cast(Function, jit(function))


def compiled(function: Function) -> Function:
    """For calls from compiled code only."""
    return _compile(function, no_cpython_wrapper=True, forceinline=True)


def recursive(function: Function) -> Function:
    """Like `compiled`, but not copied into its callers. That suits a large function too."""
    return _compile(function, no_cpython_wrapper=True)


def entry_point(function: Function) -> Function:
    """For calls from Python, which keeps running other threads meanwhile."""
    return _compile(function, nogil=True)


def load(function: Any, arguments: tuple[object, ...], fallback: Path | None) -> None:
    """Compiles an entry point for arguments like these, or reads it from the cache."""
    if function.signatures:
        return
    signature = tuple(_numba.typeof(argument) for argument in arguments)
    if folder := _cache_folder(fallback):
        usual, _numba.config.CACHE_DIR = _numba.config.CACHE_DIR, str(folder)
        function.enable_caching()
        _numba.config.CACHE_DIR = usual
    try:
        function.compile(signature)
    except Exception:
        # A full disk fails after compiling. A damaged cache fails before, and is emptied.
        if not function.signatures:
            function.recompile()
            function.compile(signature)
    function.disable_compile()


def _cache_folder(fallback: Path | None) -> Path | None:
    # Numba notices changes to an entry point's own file only, so the folder is named after all of them.
    sources = b"".join(path.read_bytes() for path in sorted(_FOLDER.glob("*.py")))
    name = f"kernel-{hashlib.sha256(sources).hexdigest()[:16]}"
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    for parent in filter(None, (Path(chosen) if chosen else None, _FOLDER / "__pycache__", fallback)):
        folder = parent / name
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            continue
        return folder
    return None


def _instruction(typer: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], _numba.extending.intrinsic(typer))


def repeated(builder: Any, number: Any, lanes: int) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, lanes)(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes)(None))


@_instruction
def count(_context: Any, _bit_set: Any) -> Any:
    """How many members a bit set has."""
    return numba.int64(numba.int64), lambda _, builder, __, values: builder.ctpop(values[0])


@_instruction
def lowest(_context: Any, _bit_set: Any) -> Any:
    """The lowest member of a bit set that is not empty."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        never_empty = ir.IntType(1)(1)
        return builder.trunc(builder.cttz(values[0], never_empty), ir.IntType(8))

    return numba.uint8(numba.int64), generate


@_instruction
def prefetch(_context: Any, _address: Any) -> Any:
    """Starts to bring memory into the processor's cache, without waiting for it."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        for_reading, keep_close, as_data = number(0), number(3), number(1)
        builder.call(function, [builder.inttoptr(values[0], pointer), for_reading, keep_close, as_data])
        return values[0]

    return numba.int64(numba.int64), generate


@_instruction
def read_word(_context: Any, _address: Any) -> Any:
    """In one piece, whatever other threads write."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.load_atomic(builder.inttoptr(values[0], ir.IntType(64).as_pointer()), "unordered", 8)

    return numba.int64(numba.int64), generate


@_instruction
def write_word(_context: Any, _address: Any, _word: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, values: Any) -> None:
        builder.store_atomic(
            values[1], builder.inttoptr(values[0], ir.IntType(64).as_pointer()), "unordered", 8
        )

    return numba.void(numba.int64, numba.int64), generate


@_instruction
def copy_record(_context: Any, source: Any, goal: Any) -> Any:
    """For records of whole cache lines. Numba's assignment calls `memcpy`, which is slow to start."""
    assert source.size % 64 == 0

    def generate(_: Any, builder: Any, __: Any, values: Any) -> None:
        line = ir.VectorType(ir.IntType(64), 8).as_pointer()
        for index in map(ir.IntType(32), range(source.size // 64)):
            old, new = (builder.gep(builder.bitcast(value, line), [index]) for value in values)
            builder.store(builder.load(old, align=8), new, align=8)

    return numba.void(source, goal), generate


@_instruction
def find_of_four(_context: Any, _address: Any, _wanted: Any, _mask: Any) -> Any:
    """Of the four words at an address, those whose bits under the mask are as wanted: the most of each byte."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        address, wanted, mask = values
        four = ir.VectorType(ir.IntType(64), 4)
        wanted, mask = repeated(builder, wanted, 4), repeated(builder, mask, 4)
        words = builder.load(builder.inttoptr(address, four.as_pointer()), align=8)
        matches = builder.icmp_unsigned("==", builder.and_(words, mask), wanted)
        found = builder.bitcast(builder.select(matches, words, four(None)), ir.VectorType(ir.IntType(8), 32))
        for size in 16, 8:
            places = ir.VectorType(ir.IntType(32), size)
            a, b = (builder.shuffle_vector(found, found, places([*range(at, at + size)])) for at in (0, size))
            found = builder.select(builder.icmp_unsigned(">", a, b), a, b)
        return builder.bitcast(found, four.element)

    return numba.int64(numba.int64, numba.int64, numba.int64), generate


@_instruction
def up_to(_context: Any, numbers: Any, _most: Any) -> Any:
    """The bit set of the places where an array of 64 signed bytes is no more than `most`."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        lanes = ir.VectorType(ir.IntType(8), 64)
        data = context.make_array(numbers)(context, builder, values[0]).data
        found = builder.load(builder.bitcast(data, lanes.as_pointer()), align=1)
        most = repeated(builder, builder.trunc(values[1], lanes.element), 64)
        return builder.bitcast(builder.icmp_signed("<=", found, most), ir.IntType(64))

    return numba.int64(numbers, numba.int64), generate


@_instruction
def subtract_each(_context: Any, _whole: Any, parts: Any, results: Any) -> Any:
    """`results[:] = whole - parts`, for arrays of 64 words."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        lanes = ir.VectorType(ir.IntType(64), 16)
        source, goal = (
            builder.bitcast(context.make_array(kind)(context, builder, value).data, lanes.as_pointer())
            for kind, value in zip((parts, results), values[1:], strict=True)
        )
        whole = repeated(builder, values[0], 16)
        for index in map(ir.IntType(32), range(4)):
            part = builder.load(builder.gep(source, [index]), align=8)
            builder.store(builder.sub(whole, part), builder.gep(goal, [index]), align=8)

    return numba.void(numba.int64, parts, results), generate
