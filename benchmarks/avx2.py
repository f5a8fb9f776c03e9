"""Making a processor that has AVX-512 run a benchmark as one that has only AVX2, like most laptops."""

from __future__ import annotations

import ctypes
import os
import signal
import sys
from pathlib import Path
from typing import Any

from llvmlite import binding, ir
from numba import carray, cfunc, types
from numba.extending import intrinsic

_SWITCHES = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "",
    "NUMBA_CACHE_DIR": str(Path(__file__).with_name("__pycache__") / "avx2"),
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "OPENBLAS_CORETYPE": "Haswell",
    "TOMOTOPY_ISA": "avx2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
}
_ARCH_PRCTL, _SET_CPUID = 158, 0x1012
_RBX, _RDX, _RAX, _RCX, _RIP = 16, 17, 18, 19, 21  # words of Linux's ucontext_t
# What CPUID's leaf 7 says of AVX-512 and AMX. Its subleaf 1 has AVX-VNNI and later additions only.
_LATER_IN_RBX, _LATER_IN_RCX, _LATER_IN_RDX = 0xDC230000, 0x00005842, 0x03C0010C
_handlers: list[Any] = []


def restart_with_switches() -> None:
    """Start this program again with each library's own switch set, since libraries read them as they load."""
    if any(os.environ.get(name) != value for name, value in _SWITCHES.items()):
        os.execve(sys.executable, sys.orig_argv, os.environ | _SWITCHES)


def hide_later_instructions() -> None:
    """For ONNX Runtime, which has no switch. Call it before loading that, and before starting any thread.

    Linux can make the CPUID instruction trap, in this process alone. The handler answers as the processor would, less
    AVX-512, VNNI and AMX.
    """
    if not (sys.platform == "linux" and "cpuid_fault" in Path("/proc/cpuinfo").read_text()):
        raise SystemExit(
            "ONNX Runtime cannot be held to AVX2 here: that takes Linux, and cpuid_fault in /proc/cpuinfo."
        )
    if "onnxruntime" in sys.modules:
        raise SystemExit("ONNX Runtime was loaded too early to be held to AVX2.")
    libc = ctypes.CDLL(None)
    system_call, set_handler = libc["syscall"], libc["signal"]
    system_call.argtypes, set_handler.argtypes = [ctypes.c_long] * 3, [ctypes.c_int, ctypes.c_size_t]
    fault = int(signal.SIGSEGV)
    binding.initialize_native_asmparser()

    @cfunc(types.void(types.intc, types.voidptr, types.CPointer(types.int64)))
    def answer(_number: int, _details: Any, context: Any) -> None:
        registers = carray(context, _RIP + 1)
        if _two_bytes_at(registers[_RIP]) != 0xA20F:  # not CPUID: crash as usual
            set_handler(fault, 0)
            return
        leaf, subleaf = registers[_RAX] & 0xFFFFFFFF, registers[_RCX] & 0xFFFFFFFF
        system_call(_ARCH_PRCTL, _SET_CPUID, 1)
        a, b, c, d = _cpuid(leaf, subleaf)
        system_call(_ARCH_PRCTL, _SET_CPUID, 0)
        if leaf == 7 and subleaf == 0:
            b, c, d = b & ~_LATER_IN_RBX, c & ~_LATER_IN_RCX, d & ~_LATER_IN_RDX
        elif leaf == 7:
            a = b = c = d = 0
        registers[_RAX], registers[_RBX], registers[_RCX], registers[_RDX] = a, b, c, d
        registers[_RIP] += 2

    _handlers.append(answer)
    set_handler(fault, answer.address)
    if system_call(_ARCH_PRCTL, _SET_CPUID, 0):
        raise SystemExit("ONNX Runtime cannot be held to AVX2 here: Linux refused to make CPUID trap.")


@intrinsic
def _two_bytes_at(_: Any, address: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.load(builder.inttoptr(values[0], ir.IntType(16).as_pointer()), align=1)

    return types.uint16(types.int64), emit


@intrinsic
def _cpuid(_: Any, leaf: Any, subleaf: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        word = ir.IntType(64)
        kind = ir.FunctionType(ir.LiteralStructType([word] * 4), [word] * 2)
        answers = builder.asm(kind, "cpuid", "={ax},={bx},={cx},={dx},{ax},{cx}", values, side_effect=True)
        return context.make_tuple(builder, signature.return_type, [builder.extract_value(answers, n) for n in range(4)])

    return types.UniTuple(types.int64, 4)(types.int64, types.int64), emit
