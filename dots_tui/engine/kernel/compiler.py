"""How kernel functions are compiled and cached, and the processor instructions that they use."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any
"""A NumPy record. Compiled code passes it by address and reads its fields as attributes."""
Array = Any

_numba: Any = numba
_FOLDER = Path(__file__).parent


def compiled(function: Function) -> Function:
    """For calls from compiled code only. Nothing allocates, so reference counting is off."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, _numba.njit(function, _nrt=False, error_model="numpy", **options))


def entry_point(function: Function) -> Function:
    """For calls from Python, which keeps running other threads meanwhile."""
    options = {"nogil": True, "no_cfunc_wrapper": True}
    return cast(Function, _numba.njit(function, _nrt=False, error_model="numpy", **options))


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
    for parent in filter(None, (os.environ.get("NUMBA_CACHE_DIR"), _FOLDER / "__pycache__", fallback)):
        folder = Path(parent, name)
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
    never_empty = ir.Constant(ir.IntType(1), 1)
    return numba.int64(numba.int64), lambda _, builder, __, values: builder.cttz(values[0], never_empty)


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
