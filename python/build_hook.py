"""Compiles the library and the command into the wheel."""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class GoBuild(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if shutil.which("go") is None:
            raise RuntimeError("building sparselex needs Go and a C compiler; install them, or install a built wheel")
        self.scratch = tempfile.TemporaryDirectory()
        folder = Path(self.root, "python/sparselex/_bin") if version == "editable" else Path(self.scratch.name)
        command = "sparselex" + (sysconfig.get_config_var("EXE") or "")
        for name, arguments, cgo in (
            ("libsparselex.so", ["-buildmode=c-shared", "./cmd/libsparselex"], "1"),
            (command, ["./cmd/sparselex"], "0"),
        ):
            build = ["go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", str(folder / name), *arguments]
            subprocess.run(build, cwd=self.root, env={**os.environ, "CGO_ENABLED": cgo}, check=True)
            build_data["force_include"][str(folder / name)] = f"sparselex/_bin/{name}"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")
