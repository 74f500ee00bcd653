"""Runs the workbench from a checkout, on a machine that has only Python.

python run.py [--port N]         starts the dashboard
python run.py test [PYTEST ARGS] runs the tests

The first run installs what is needed into .venv beside this file.
"""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PROGRAMS = HOME / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / ("python.exe" if os.name == "nt" else "python"))
OLDEST_PYTHON = (3, 11)


def install(target: str) -> None:
    """Once for each version of pyproject.toml."""
    wanted, stamp = (ROOT / "pyproject.toml").read_bytes(), HOME / f"installed{target.removeprefix('.')}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"This is Python {sys.version.split()[0]}, but 3.11 or later is needed. Get it from python.org.")
    print("Installing into .venv, which takes a minute or two.", flush=True)
    # pip comes last, so a .venv that was left half made is made again.
    if not any(PROGRAMS.glob("pip*")) and subprocess.call([sys.executable, "-m", "venv", HOME]):
        sys.exit("The .venv folder could not be made; the message above says why.")
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", target], cwd=ROOT):
        sys.exit("The installation failed; pip's message above says why.")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        install(".[test]")
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install(".")
    return subprocess.call([PYTHON, "-m", "dashboard", *arguments], cwd=ROOT)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
