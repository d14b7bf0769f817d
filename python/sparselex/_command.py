"""Runs the command that the wheel holds."""

import os
import subprocess
import sys
import sysconfig

from ._library import BIN

COMMAND = str(BIN / ("sparselex" + (sysconfig.get_config_var("EXE") or "")))


def main() -> None:
    if os.name == "nt":
        sys.exit(subprocess.call([COMMAND, *sys.argv[1:]]))
    os.execv(COMMAND, [COMMAND, *sys.argv[1:]])
