"""Makes a code page the default encoding of files and pipes, as it is on Windows. File names stay as they are.

A locale would do that too, but few machines have one with a code page, and it would change the file names.
"""
import builtins
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

CODE_PAGE = os.environ["SKILL_VERIFY_CODE_PAGE"]
OPEN: "Any" = io.open
WRAPPER: "Any" = io.TextIOWrapper


def chosen(encoding: "str | None") -> str:
    return CODE_PAGE if encoding is None or encoding == "locale" else encoding


def open_file(
    file: object, mode: str = "r", buffering: int = -1, encoding: "str | None" = None, *args: object, **named: object
) -> object:
    return OPEN(file, mode, buffering, encoding if "b" in mode else chosen(encoding), *args, **named)


class StandIn(type(io.TextIOBase)):  # type: ignore[misc]
    """Has the class below pass for the one that it replaces."""

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, WRAPPER) if cls is TextIOWrapper else cls in type(instance).__mro__


class TextIOWrapper(WRAPPER, metaclass=StandIn):  # type: ignore[misc]
    def __init__(self, buffer: object, encoding: "str | None" = None, *args: object, **named: object) -> None:
        super().__init__(buffer, chosen(encoding), *args, **named)


def start(replace: "Callable[[object, str, Callable[..., object]], None]") -> None:
    if sys.flags.utf8_mode:
        return
    replace(builtins, "open", open_file)
    setattr(io, "open", builtins.open)
    setattr(io, "TextIOWrapper", TextIOWrapper)

    # The module locale asks one of these, by the version of Python.
    native = __import__("_locale")
    for name in ("getencoding", "_get_locale_encoding"):
        if hasattr(native, name):
            setattr(native, name, lambda: CODE_PAGE)
    if sys.version_info < (3, 10):
        setattr(__import__("_bootlocale"), "getpreferredencoding", lambda do_setlocale=True: CODE_PAGE)

    if os.environ.get("SKILL_VERIFY_CODE_PAGE_STREAMS") and not os.environ.get("PYTHONIOENCODING"):
        streams: "list[Any]" = [stream for stream in (sys.stdin, sys.stdout, sys.stderr) if stream is not None]
        for stream in streams:
            errors = "backslashreplace" if stream is sys.stderr else "surrogateescape"
            stream.reconfigure(encoding=CODE_PAGE, errors=errors)
