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


def _instruction(typer: Callable[..., Any]) -> Callable[..., int]:
    return cast(Callable[..., int], _numba.extending.intrinsic(typer))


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
def find_of_four(_context: Any, _address: Any, _wanted: Any, _mask: Any) -> Any:
    """Of the four words at an address, the one whose bits under the mask are as wanted, or 0."""

    def generate(_: Any, builder: Any, __: Any, values: Any) -> Any:
        address, wanted, mask = values
        four, index = ir.VectorType(ir.IntType(64), 4), ir.IntType(32)

        def repeated(word: Any) -> Any:
            first = builder.insert_element(four(None), word, index(0))
            return builder.shuffle_vector(first, first, ir.VectorType(index, 4)(None))

        words = builder.load(builder.inttoptr(address, four.as_pointer()), align=8)
        matches = builder.icmp_unsigned("==", builder.and_(words, repeated(mask)), repeated(wanted))
        any_of = builder.module.declare_intrinsic(
            "llvm.vector.reduce.or.v4i64", fnty=ir.FunctionType(four.element, [four])
        )
        return builder.call(any_of, [builder.select(matches, words, four(None))])

    return numba.int64(numba.int64, numba.int64, numba.int64), generate
