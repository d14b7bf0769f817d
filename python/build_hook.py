"""Compiles the library and the command into the wheel."""

import os
import platform
import re
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The oldest glibc that a tag claims, and the version of its first symbols on each machine.
OLDEST_GLIBC = (2, 17)
FIRST_VERSIONS = {"x86_64": "GLIBC_2.2.5", "aarch64": "GLIBC_2.17"}
# Go's runtime calls these. They got new versions, but no new behaviour, when glibc 2.32 and 2.34 moved them into libc.
MOVED_FUNCTIONS = ("attr_getstack", "attr_getstacksize", "create", "getattr_np", "key_create", "setspecific", "sigmask")
GLIBC_LIBRARIES = {"libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "libresolv.so.2", "librt.so.1"}


def link_to_old_pthreads(scratch: Path) -> str:
    """Returns linker flags that ask libpthread for the moved functions, as a build on an old system does.

    The linker sees an empty stand-in, which the wheel does not hold. Every glibc has the real functions under those names.
    """
    libc, version = platform.libc_ver()
    first = FIRST_VERSIONS.get(platform.machine())
    if libc != "glibc" or numbers(version) < (2, 34) or first is None or "CC" in os.environ:
        return ""
    source, versions, stand_in = scratch / "pthread.c", scratch / "pthread.map", scratch / "libpthread.so.0"
    source.write_text("".join(f"void pthread_{name}(void) {{}}\n" for name in MOVED_FUNCTIONS))
    versions.write_text(first + " { global: pthread_*; local: *; };\n")
    compiler = subprocess.check_output(["go", "env", "CC"], text=True).split()
    flags = ["-shared", "-fPIC", "-nostdlib", "-w", f"-Wl,-soname,{stand_in.name}", f"-Wl,--version-script,{versions.name}"]
    subprocess.run([*compiler, *flags, "-o", stand_in.name, source.name], cwd=scratch, check=True)
    return f"""-extldflags '"{stand_in}"'"""


def numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:2]))


def glibc_needed(library: Path) -> tuple[int, ...] | None:
    """Returns the oldest glibc that can load the library, or None if it needs anything else, such as musl."""
    from elftools.elf.dynamic import DynamicSection
    from elftools.elf.elffile import ELFFile
    from elftools.elf.gnuversions import GNUVerNeedSection

    needed: set[str] = set()
    versions: set[str] = set()
    with library.open("rb") as file:
        for section in ELFFile(file).iter_sections():
            if isinstance(section, DynamicSection):
                needed.update(tag.needed for tag in section.iter_tags("DT_NEEDED"))  # type: ignore[attr-defined]
            elif isinstance(section, GNUVerNeedSection):
                versions.update(version.name for _, wanted in section.iter_versions() for version in wanted)
    needed = {name for name in needed if not name.startswith("ld-linux")}
    versions = {"GLIBC_2.36" if name == "GLIBC_ABI_DT_RELR" else name for name in versions}
    if "libc.so.6" not in needed or needed - GLIBC_LIBRARIES or not all(re.fullmatch(r"GLIBC_[\d.]+", v) for v in versions):
        return None
    return max([OLDEST_GLIBC, *map(numbers, versions)])


def platform_tag(library: Path) -> str:
    """Claims manylinux only as far as the library bears it out. The command is static, and needs no libc."""
    plain = sysconfig.get_platform().replace("-", "_").replace(".", "_")
    glibc = glibc_needed(library) if plain.startswith("linux_") else None
    return plain if glibc is None else plain.replace("linux", f"manylinux_{glibc[0]}_{glibc[1]}", 1)


class GoBuild(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if shutil.which("go") is None:
            raise RuntimeError("building sparselex needs Go and a C compiler; install them, or install a built wheel")
        self.scratch = tempfile.TemporaryDirectory()
        folder = Path(self.root, "python/sparselex/_bin") if version == "editable" else Path(self.scratch.name)
        command = "sparselex" + (sysconfig.get_config_var("EXE") or "")
        old_pthreads = link_to_old_pthreads(Path(self.scratch.name))
        for name, arguments, cgo, linking in (
            ("libsparselex.so", ["-buildmode=c-shared", "./cmd/libsparselex"], "1", old_pthreads),
            (command, ["./cmd/sparselex"], "0", ""),
        ):
            build = [
                "go",
                "build",
                "-trimpath",
                "-buildvcs=false",
                f"-ldflags=-s -w {linking}",
                "-o",
                str(folder / name),
                *arguments,
            ]
            subprocess.run(build, cwd=self.root, env={**os.environ, "CGO_ENABLED": cgo}, check=True)
            build_data["force_include"][str(folder / name)] = f"sparselex/_bin/{name}"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + platform_tag(folder / "libsparselex.so")
