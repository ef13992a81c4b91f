"""Normalizers that change no text, and let a test see and stop the process that runs them."""

import os
import time
from pathlib import Path


def hold(text):
    """On a hypothesis, leave this process's id in $TRAP, and wait there for a file named go."""
    if text == "yes okay" and (folder := os.environ.get("TRAP")):
        Path(folder, f"{os.getpid()}.pid").touch()
        while not Path(folder, "go").exists():
            time.sleep(0.02)
    return text


def fail(text):
    if text == "yes okay":
        raise KeyError(f"zqx {text}")
    return text


def echo(text):
    return {"zqx": text} if text == "yes okay" else text
