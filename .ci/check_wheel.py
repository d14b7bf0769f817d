"""Fails unless a wheel is tagged for glibc 2.17, and auditwheel finds that it needs no more."""

import json
import platform
import subprocess
import sys

wheel, machine = sys.argv[1], platform.machine()
if not wheel.endswith(f"-manylinux_2_17_{machine}.whl"):
    sys.exit(f"{wheel} is not tagged for glibc 2.17; see whether MOVED_FUNCTIONS in python/build_hook.py lacks a function")
audit = json.loads(subprocess.check_output([sys.executable, "-m", "auditwheel", "show", "--json", wheel]))
if audit["overall_tag"] not in {f"manylinux_2_{minor}_{machine}" for minor in range(18)} or audit["external_libs"]:
    sys.exit(f"{wheel} needs more than its tag says: {audit}")
