"""Check that topiclab installs from wheels on every system and Python that the README names.

python tools/platforms.py [SYSTEM ...]

It downloads the wheels: several GB for Linux, and some hundred MB for each of the others.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHONS = "3.11", "3.12", "3.13"
SOURCE_ONLY = "jieba"
"""Pure Python, so it needs no compiler."""

MARKERS = "sys_platform", "platform_system", "platform_machine", "platform_release"
_GLIBC = ["manylinux2014_x86_64", *(f"manylinux_2_{minor}_x86_64" for minor in range(17, 29))]
SYSTEMS = {
    "linux": (("linux", "Linux", "x86_64", "6.8.0-31-generic"), _GLIBC),
    "windows": (("win32", "Windows", "AMD64", "11"), ["win_amd64"]),
    "windows-arm": (("win32", "Windows", "ARM64", "11"), ["win_amd64"]),  # with the x64 Python
    "macos-14": (("darwin", "Darwin", "arm64", "23.6.0"), ["macosx_14_0_arm64"]),
    "macos-13": (("darwin", "Darwin", "arm64", "22.6.0"), ["macosx_13_0_arm64"]),
    "macos-12": (("darwin", "Darwin", "arm64", "21.6.0"), ["macosx_12_0_arm64"]),
    "macos-13-intel": (("darwin", "Darwin", "x86_64", "22.6.0"), ["macosx_13_0_x86_64"]),
    "macos-12-intel": (("darwin", "Darwin", "x86_64", "21.6.0"), ["macosx_12_0_x86_64"]),
}

# pip's --platform chooses the wheels, but it still reads markers as this machine's.
_PIP_ELSEWHERE = """
import json, runpy, sys
from pip._vendor.packaging import markers
there = markers.default_environment() | json.loads(sys.argv.pop(1))
markers.default_environment = lambda: dict(there)
runpy.run_module("pip", run_name="__main__")
"""


def why_not(system: str, python: str, folder: Path) -> str:
    """pip's complaint, or nothing."""
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    (folder / "wanted.txt").write_text("\n".join(line for line in lines if not line.startswith(SOURCE_ONLY)), "utf-8")
    values, tags = SYSTEMS[system]
    markers = dict(zip(MARKERS, values, strict=True), python_version=python, python_full_version=f"{python}.0")
    markers["os_name"] = "nt" if "windows" in system else "posix"
    command = [sys.executable, "-c", _PIP_ELSEWHERE, json.dumps(markers), "download", "--only-binary", ":all:"]
    command += ["--python-version", python, *(f"--platform={tag}" for tag in tags)]
    command += ["--requirement", "wanted.txt", "--constraint", str(ROOT / "constraints.txt")]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    errors = [line[:200] for line in done.stderr.splitlines() if line.startswith("ERROR")]
    return " ".join(errors or [done.stderr[-200:]]) if done.returncode else ""


def main() -> None:
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        for system in sys.argv[1:] or SYSTEMS:
            for python in PYTHONS:
                complaint = why_not(system, python, Path(folder))
                print(f"{system:15} {python}  {complaint or 'resolves'}", flush=True)
                failed |= bool(complaint)
    sys.exit(failed)


if __name__ == "__main__":
    main()
