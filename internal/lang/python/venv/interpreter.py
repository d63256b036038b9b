"""Prints what a venv of this interpreter needs, as one line of JSON (see interpreter.go)."""
import sys

if sys.version_info < (3, 8):
    sys.exit("Python %d.%d is too old" % sys.version_info[:2])

import glob
import importlib.util
import json
import os
import sysconfig

VERSION = "%d.%d" % sys.version_info[:2]


def base_executable() -> str:
    candidates = [getattr(sys, "_base_executable", ""), sys.executable]
    candidates += [os.path.join(sys.base_prefix, "bin", name) for name in ("python" + VERSION, "python3")]
    for path in map(os.path.realpath, filter(None, candidates)):
        in_venv = os.path.exists(os.path.join(os.path.dirname(path), "..", "pyvenv.cfg"))
        if os.path.isfile(path) and not in_venv:
            return path
    return sys.executable


def package_dir(name: str) -> str:
    spec = importlib.util.find_spec(name)
    return os.path.dirname(spec.origin) if spec and spec.origin else ""


def seeds() -> "list[str]":
    # Debian and Fedora keep ensurepip's wheels in a directory of the system's.
    places = [str(sysconfig.get_config_var("WHEEL_PKG_DIR") or "")]
    if package_dir("ensurepip"):
        places.append(os.path.join(package_dir("ensurepip"), "_bundled"))
    names = ["pip", "setuptools"] if sys.version_info < (3, 12) else ["pip"]
    for place in filter(None, places):
        found = [sorted(glob.glob(os.path.join(glob.escape(place), name + "-*.whl")))[-1:] for name in names]
        if found[0]:
            return sum(found, [])
    pip = package_dir("pip")
    return [pip] + glob.glob(glob.escape(pip) + "-*.dist-info") if pip else []


def site_packages() -> str:
    scheme = "venv" if "venv" in sysconfig.get_scheme_names() else "posix_prefix"
    return os.path.relpath(sysconfig.get_path("purelib", scheme, {"base": "/v", "platbase": "/v"}), "/v")


print(json.dumps({
    "executable": base_executable(),
    "prefix": sys.base_prefix,
    "version": "%d.%d.%d" % sys.version_info[:3],
    "site_packages": site_packages(),
    "lib64": sys.maxsize > 2**32 and sys.platform != "darwin",
    "seeds": seeds(),
}))
