"""A stand-in for pip that starts in a tenth of its time. It installs the wheels that the tests build, and no more."""
from __future__ import annotations

# Importing re, urllib and zipfile would take longer than all the rest.
import os
import sys
import zipimport

SITE = next(path for path in sys.path if path.endswith("site-packages"))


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
    wheels = os.environ["PIP_FIND_LINKS"].split("file://")[-1].replace("%20", " ")
    wheel = newest(wheels, "-py3-none-any.whl", name, below)
    if not wheel:
        sys.exit(f"ERROR: No matching distribution found for {name}")
    replaced = newest(SITE, ".dist-info", name)
    if replaced:
        for entry in os.listdir(replaced):
            os.remove(os.path.join(replaced, entry))
        os.rmdir(replaced)
    archive = zipimport.zipimporter(wheel)
    record = os.path.basename(wheel).replace("-py3-none-any.whl", ".dist-info/RECORD")
    for line in archive.get_data(record).decode().splitlines():
        file = line.split(",")[0]
        os.makedirs(os.path.dirname(f"{SITE}/{file}"), exist_ok=True)
        with open(f"{SITE}/{file}", "wb") as unpacked:
            unpacked.write(archive.get_data(file))


def install(requirement: str) -> None:
    """Installs NAME, NAME[EXTRA] or NAME<VERSION."""
    wanted, _, below = requirement.partition("<")
    name, _, extra = wanted.rstrip("]").partition("[")
    if not all(character.isalnum() or character in "_.-" for character in name + extra + below):
        sys.exit(f"fake_pip.py cannot install {requirement}; this test needs the real pip")
    unpack(name, below)
    with open(f"{newest(SITE, '.dist-info', name)}/METADATA") as metadata:
        for line in metadata.read().splitlines():
            header, _, value = line.partition(": ")
            dependency, _, marker = value.partition("; ")
            if header == "Requires-Dist" and marker in ("", f'extra == "{extra}"'):
                install(dependency)


def requirements(args: list[str]) -> list[str]:
    if "-r" not in args:
        return [arg for arg in args if arg != "-q"]
    with open(args[args.index("-r") + 1]) as listed:
        return listed.read().split()


def fetch_fault(name: str) -> str:
    """Asks the index for a package, and says in pip's words why that failed. The tests' indexes have no packages."""
    import socket
    from urllib.parse import urlparse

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
