"""A stand-in for pip that starts in a tenth of its time. It installs the wheels that the tests build, and no more."""
from __future__ import annotations

import os
import re
import sys
from urllib.parse import unquote, urlparse

SITE = next(path for path in sys.path if path.endswith("site-packages"))
REQUIREMENT = re.compile(r"([\w.-]+)(?:\[(\w+)\])?(?:<([\d.]+))?$")
DEPENDENCY = re.compile(r'^Requires-Dist: ([^;\n]+)(?:; extra == "(\w+)")?$', re.MULTILINE)


def normalize(name: str) -> str:
    return name.lower().replace("-", "_")


def numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def newest(directory: str, suffix: str, name: str, below: str | None = None) -> str | None:
    """Returns the path of the newest wheel or .dist-info of a distribution."""
    found = []
    for entry in os.listdir(directory) if os.path.isdir(directory) else []:
        if not entry.endswith(suffix):
            continue
        distribution, version = entry[: -len(suffix)].split("-")
        if normalize(distribution) == normalize(name) and (not below or numbers(version) < numbers(below)):
            found.append((numbers(version), os.path.join(directory, entry)))
    return max(found)[1] if found else None


def unpack(name: str, below: str | None) -> None:
    wheels = unquote(urlparse(os.environ["PIP_FIND_LINKS"]).path)
    wheel = newest(wheels, "-py3-none-any.whl", name, below)
    if not wheel:
        sys.exit(f"ERROR: No matching distribution found for {name}")
    import zipfile  # late, because it is slow to load

    replaced = newest(SITE, ".dist-info", name)
    if replaced:
        for entry in os.listdir(replaced):
            os.remove(os.path.join(replaced, entry))
        os.rmdir(replaced)
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(SITE)
        files = archive.namelist()
    with open(f"{newest(SITE, '.dist-info', name)}/RECORD", "w") as record:
        record.writelines(f"{file},,\n" for file in files)


def install(requirement: str) -> None:
    match = REQUIREMENT.match(requirement)
    if not match:
        sys.exit(f"fake_pip.py cannot install {requirement}; this test needs the real pip")
    name, extra, below = match.groups()
    unpack(name, below)
    with open(f"{newest(SITE, '.dist-info', name)}/METADATA") as metadata:
        for dependency, only_with in DEPENDENCY.findall(metadata.read()):
            if only_with in ("", extra):
                install(dependency)


def requirements(args: list[str]) -> list[str]:
    if "-r" not in args:
        return [arg for arg in args if arg != "-q"]
    with open(args[args.index("-r") + 1]) as listed:
        return listed.read().split()


def fetch_fault(name: str) -> str:
    """Asks the index for a package, and says in pip's words why that failed. The tests' indexes have no packages."""
    import socket

    url = urlparse(f"{os.environ['PIP_INDEX_URL']}/{name}/")
    try:
        with socket.create_connection((url.hostname, url.port or 80)) as connection:
            connection.sendall(f"GET {url.path} HTTP/1.0\r\n\r\n".encode())
            _, status, reason = connection.makefile().readline().strip().split(" ", 2)
        cause = f"{status} {'Client' if int(status) < 500 else 'Server'} Error: {reason} for url: {url.geturl()}"
    except OSError as error:
        cause = f"connection error: NewConnectionError('Failed to establish a new connection: {error}')"
    return f"Could not fetch URL {url.geturl()}: {cause} - skipping"


def download(args: list[str]) -> None:
    """Finds nothing. As with pip, only the log tells why."""
    if os.environ.get("PIP_NO_INDEX") == "0":
        with open(args[args.index("--log") + 1], "w") as log:
            print(fetch_fault(args[-1].split("=")[0]), file=log)
    sys.exit(f"ERROR: No matching distribution found for {args[-1]}")


def main() -> None:
    command, *args = sys.argv[1:]
    if command == "--version":
        print("pip 0")
    elif command == "install":
        for requirement in requirements(args):
            install(requirement)
    elif command == "download" and "--log" in args:
        download(args)
    else:
        sys.exit(f"fake_pip.py has no command {command}; this test needs the real pip")
