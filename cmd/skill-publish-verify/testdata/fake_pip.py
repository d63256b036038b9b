"""A stand-in for pip that starts in a tenth of its time. It installs the wheels that the tests build, and no more."""
import os
import re
import sys
import zipfile
from typing import List, Optional, Tuple
from urllib.parse import unquote, urlparse

SITE = next(path for path in sys.path if path.endswith("site-packages"))
REQUIREMENT = re.compile(r"([\w.-]+)(?:\[(\w+)\])?(?:<([\d.]+))?$")
DEPENDENCY = re.compile(r'^Requires-Dist: ([^;\n]+)(?:; extra == "(\w+)")?$', re.MULTILINE)


def normalize(name: str) -> str:
    return name.lower().replace("-", "_")


def numbers(version: str) -> Tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def newest(directory: str, suffix: str, name: str, below: Optional[str] = None) -> Optional[str]:
    """Returns the path of the newest wheel or .dist-info of a distribution."""
    found = []
    for entry in os.listdir(directory) if os.path.isdir(directory) else []:
        if not entry.endswith(suffix):
            continue
        distribution, version = entry[: -len(suffix)].split("-")
        if normalize(distribution) == normalize(name) and (not below or numbers(version) < numbers(below)):
            found.append((numbers(version), os.path.join(directory, entry)))
    return max(found)[1] if found else None


def unpack(name: str, below: Optional[str]) -> None:
    wheels = unquote(urlparse(os.environ["PIP_FIND_LINKS"]).path)
    wheel = newest(wheels, "-py3-none-any.whl", name, below)
    if not wheel:
        sys.exit(f"ERROR: No matching distribution found for {name}")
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


def requirements(args: List[str]) -> List[str]:
    if "-r" not in args:
        return [arg for arg in args if arg != "-q"]
    with open(args[args.index("-r") + 1]) as listed:
        return listed.read().split()


def main() -> None:
    command, *args = sys.argv[1:]
    if command == "--version":
        print("pip 0")
    elif command == "install":
        for requirement in requirements(args):
            install(requirement)
    else:
        sys.exit(f"fake_pip.py has no command {command}; this test needs the real pip")
