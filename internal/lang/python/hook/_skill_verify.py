"""Reports what a Python process imports, starts and dies of, as the lines that lang/hook.go describes.

The script must not notice. So this imports nothing that a script could shadow, holds no file open,
is on no stack that a traceback shows, and keeps its own errors to itself.
"""
import atexit
import gc
import os
import sys
from os import O_APPEND, O_WRONLY, close, fstat, getpid, write
from os import open as open_fd

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import FrameType, TracebackType
    from typing import Callable, Iterator, NoReturn, Sequence

    Record = dict[str, object]

MAX_FILE = 8 << 20
MAX_ITEMS = 200
MAX_PER_LINE = 20
MAX_FRAMES = 30
MAX_TEXT = 2000
MAX_CODE = 16000

FOLDER = os.path.dirname(os.path.abspath(__file__))
STDLIB = os.path.dirname(os.__file__) + "/"
REPORT = os.environ.get("SKILL_VERIFY_REPORT", "")
SECRETS = {name: os.environ.get(name, "") for name in os.environ.get("SKILL_VERIFY_SECRETS", "").split()}
PID = getpid()
PathFinder = sys.modules["_frozen_importlib_external"].PathFinder


class Seen:
    """What is known of this process so far."""

    started = False
    directory = ""
    # The entries of PYTHONPATH that are not the hook's.
    search_path: "list[str]" = []
    libraries: "dict[str, bool]" = {}
    # The imports that have not been seen to succeed: who asked, and where to look.
    pending: "dict[str, tuple[Record, list[str] | None]]" = {}
    loads: "set[str]" = set()
    # The commands that each line has started.
    spawns: "dict[str, set[str]]" = {}
    status = 0
    refusal = ""
    crash: "Record | None" = None


def quietly(function: "Callable[..., object]", *args: object) -> None:
    try:
        function(*args)
    except Exception:
        pass


def replace(module: object, name: str, function: "Callable[..., object]") -> None:
    """Puts a function in a built-in one's place. Like that, it is pickled by name and never becomes a method."""
    attributes = {
        "__call__": staticmethod(function), "__reduce__": lambda self: name, "__name__": name,
        "__module__": getattr(module, "__name__"), "__doc__": getattr(module, name).__doc__,
    }
    setattr(module, name, type(name, (), attributes)())


# Writing

ESCAPES = {code: "\\u%04x" % code for code in (*range(32), ord('"'), ord("\\"))}


def encode(value: object, key: str = "") -> str:
    if isinstance(value, dict):
        return "{%s}" % ",".join('"%s":%s' % (name, encode(item, name)) for name, item in value.items())
    if isinstance(value, list):
        return "[%s]" % ",".join(encode(item) for item in value[:MAX_ITEMS])
    if isinstance(value, int):
        return str(value).lower()
    text = str(value) if key in ("language", "reason") else redact(str(value))
    return '"%s"' % text[:MAX_CODE if key == "code" else MAX_TEXT].translate(ESCAPES)


def redact(text: str) -> str:
    for name, secret in sorted(SECRETS.items(), key=lambda item: -len(item[1])):
        for form in (secret, repr(secret)[1:-1]) if secret else ():
            text = text.replace(form, "[redacted:%s]" % name)
    return text


def send(kind: str, value: object, urgent: bool = False) -> None:
    line = encode({"pid": PID, kind: value}) + "\n"
    fd = open_fd(REPORT, O_WRONLY | O_APPEND)
    try:
        if fstat(fd).st_size < (MAX_FILE if urgent else MAX_FILE // 2):
            write(fd, line.encode("utf-8", "replace"))
    finally:
        close(fd)


# Frames


def absolute(file: str) -> str:
    return os.path.normpath(os.path.join(Seen.directory, file))


def is_standard(file: str) -> bool:
    return file.startswith("<frozen ") or file.startswith(STDLIB) and "-packages/" not in file


def is_library(file: str) -> bool:
    if file not in Seen.libraries:
        installed = "/site-packages/" in file or "/dist-packages/" in file or file.startswith(sys.prefix + "/bin/")
        Seen.libraries[file] = installed or is_standard(file) or has_dist_info(file)
    return Seen.libraries[file]


def has_dist_info(file: str) -> bool:
    """Tells whether a file is in a package that was installed somewhere unusual, as with pip's --target."""
    for root in sys.path:
        if isinstance(root, str) and file.startswith(root + "/") and os.path.isdir(root):
            package, inside, _ = file[len(root) + 1:].lower().partition("/")
            names = os.listdir(root) if inside else []
            if any(name.lower().startswith(package + "-") and name.endswith(".dist-info") for name in names):
                return True
    return False


def place(file: str, line: "int | None") -> "Record":
    return {"file": "" if file.startswith("<") else absolute(file), "line": line or 0, "library": is_library(file)}


def callers(frame: "FrameType | None") -> "Iterator[FrameType]":
    while frame is not None:
        yield frame
        frame = frame.f_back


def entries(error: BaseException) -> "list[TracebackType]":
    found = []
    entry = error.__traceback__
    while entry is not None:
        found.append(entry)
        entry = entry.tb_next
    return found


def module_of(frame: "FrameType") -> str:
    """Returns the top package of a frame's module."""
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def is_in(frame: "FrameType", *packages: str) -> bool:
    return module_of(frame) in packages and is_standard(frame.f_code.co_filename)


# Imports


class ImportWatcher:
    """A finder that finds nothing. It is asked for each module that is not loaded yet."""

    @staticmethod
    def find_spec(name: str, path: "Sequence[str] | None" = None, target: object = None) -> None:
        quietly(note_import, name, path, sys._getframe(1))


def note_import(name: str, path: "Sequence[str] | None", frame: "FrameType") -> None:
    only_looks = True
    for frame in callers(frame):
        if not is_in(frame, "importlib", "_frozen_importlib", "_frozen_importlib_external"):
            break
        only_looks = only_looks and frame.f_code.co_name != "_find_and_load"
    file = frame.f_code.co_filename
    if is_standard(file):
        if only_looks and is_in(frame, "runpy"):
            note_main_module(name, path, frame)
        return
    by = place(file, frame.f_lineno)
    if not by["library"] and any(is_in(caller, "site") for caller in callers(frame)):
        return  # a .pth file or a sitecustomize
    spec = None if by["library"] else PathFinder.find_spec(name, path)
    if spec is None:
        if not by["library"] or name not in Seen.pending:
            Seen.pending[name] = (by, None if path is None else list(path))
    elif not only_looks and not is_standard(location(spec)) and len(Seen.loads) < MAX_ITEMS:
        Seen.loads.add(name)
        send("load", {"by": by, "module": name, "file": location(spec), "through": through(name, file)})


def note_main_module(name: str, path: "Sequence[str] | None", frame: "FrameType") -> None:
    """Reports the file that "python -m" or "python FOLDER" runs."""
    spec = PathFinder.find_spec(name, path)
    if spec and all(is_in(caller, "runpy") for caller in callers(frame)):
        send("script", location(spec))


def location(spec: "ModuleSpec") -> str:
    return os.path.abspath(spec.origin or next(iter(spec.submodule_search_locations or [""])))


def through(name: str, importer: str) -> str:
    if not Seen.search_path:
        return ""
    remaining = list(sys.path)
    for entry in set(Seen.search_path) - set(sys.modules["site"].getsitepackages()):
        if entry in remaining:
            remaining.remove(entry)
    if PathFinder.find_spec(name.partition(".")[0], remaining):
        return ""
    # A script that adds a folder only if it is absent would have added it.
    for file in map(absolute, (importer, sys.argv[0])):
        if os.path.isfile(file):
            with open(file, "rb") as source:
                if b"not in sys.path" in source.read(1 << 20):
                    return ""
    return "PYTHONPATH"


def send_pending_imports(failed: bool) -> None:
    """Reports the imports that found nothing, and those that a finder other than the usual one answered."""
    own_first = sorted(Seen.pending.items(), key=lambda item: bool(item[1][0]["library"]))
    sent = 0
    for name, (by, path) in own_first:
        if name in Seen.loads or sent == MAX_ITEMS or by["library"] and (name in sys.modules or not failed):
            continue
        module = sys.modules.get(name)
        # A module that is loaded on first use would be loaded by getattr.
        is_module = issubclass(type(module), type(sys))
        file = object.__getattribute__(module, "__dict__").get("__file__") if is_module else None
        if file and not is_standard(file):
            send("load", {"by": by, "module": name, "file": absolute(file)})
        elif name not in sys.modules and not PathFinder.find_spec(name, path):
            send("load", {"by": by, "module": name}, failed)
            sent += 1


# Programs


def watch_programs() -> None:
    # subprocess announces each start by calling sys.audit. An audit hook would hear that too, but it
    # would also be called for each id() and open() of the script.
    real_audit = sys.audit
    real_system = os.system

    def audit(event: str, /, *args: object) -> None:
        if event == "subprocess.Popen":
            quietly(note_spawn, sys._getframe(1), *args)
        real_audit(event, *args)

    def system(command: str) -> int:
        quietly(note_spawn, sys._getframe(1), "/bin/sh", ["/bin/sh", "-c", command], None, None)
        return real_system(command)

    replace(sys, "audit", audit)
    replace(os, "system", system)


def note_spawn(
    frame: "FrameType", program: str, args: "list[str]", cwd: "str | None", env: "dict[str, str] | None"
) -> None:
    frame = next(caller for caller in callers(frame) if not is_in(caller, "subprocess", "asyncio", "os"))
    by = place(frame.f_code.co_filename, frame.f_lineno)
    if by["library"] or len(Seen.spawns) >= MAX_ITEMS:
        return
    program = os.fsdecode(program)
    argv = [program, *map(os.fsdecode, args[1:])]
    if argv[:2] == ["/bin/sh", "-c"]:
        argv[0] = "sh"
    folders = [""] if "/" in program else os.get_exec_path(env)
    found = any(os.path.exists(os.path.join(os.fsdecode(cwd or ""), folder, program)) for folder in folders)
    # A loop over one program must not use up the room for others.
    from_line = Seen.spawns.setdefault(str(by), set())
    key = str(argv[:3] if len(from_line) < MAX_PER_LINE else program)
    if key not in from_line and len(from_line) < 2 * MAX_PER_LINE:
        from_line.add(key)
        send("spawn", {"by": by, "argv": argv, "not_found": not found})


# Crashes

NETWORK_ERRORS = {
    "gaierror", "herror", "ConnectionError", "ConnectError", "ConnectTimeout", "ReadTimeout", "ProxyError",
    "NewConnectionError", "ClientConnectorError", "SSLCertVerificationError", "APIConnectionError",
}


def uncaught() -> "BaseException | None":
    """Returns the exception that ended the script. Test runners and debuggers also set sys.last_value."""
    error = getattr(sys, "last_value", None)
    if not isinstance(error, BaseException):
        return None
    if error.__traceback__ is None:
        return error if isinstance(error, SyntaxError) else None
    outermost = error.__traceback__.tb_frame
    return error if outermost.f_back is None and module_of(outermost) in ("__main__", "runpy") else None


def describe(error: BaseException) -> "Record":
    frames = [frame_of(entry) for entry in entries(error)]
    kind = type(error)
    name = kind.__qualname__
    if kind.__module__ not in ("builtins", "__main__"):
        name = kind.__module__ + "." + name
    try:
        text = str(error)
    except Exception:
        text = ""
    if isinstance(error, SyntaxError) and is_in_source(error):
        frames.append(place(error.filename or "<>", error.lineno))
        text = error.msg
    if len(frames) > MAX_FRAMES:
        own = [frame for frame in frames[:-MAX_FRAMES // 2] if not frame["library"]]
        frames = own[-MAX_FRAMES // 2:] + frames[-MAX_FRAMES // 2:]
    reason, subject = reason_of(error)
    return {"message": name + ": " + text if text else name, "frames": frames, "reason": reason, "subject": subject}


def frame_of(entry: "TracebackType") -> "Record":
    code = entry.tb_frame.f_code
    return {**place(code.co_filename, entry.tb_lineno), "top_level": code.co_name == "<module>"}


def is_in_source(error: SyntaxError) -> bool:
    """Tells a fault in the code from one in data that the code parsed."""
    return error.__traceback__ is None or os.path.isfile(error.filename or "")


def reason_of(error: BaseException) -> "tuple[str, str]":
    """Returns the first known reason among an error and its causes, with its subject."""
    return next((found for found in map(classify, causes(error)) if found[0]), ("", ""))


def causes(error: "BaseException | None") -> "Iterator[BaseException]":
    for _ in range(20):
        if error is None:
            return
        yield error
        # An error counts as coming from the one that was being handled only if the handler itself raised it.
        context = error.__context__
        handler = context.__traceback__.tb_frame if context and context.__traceback__ else None
        if not any(entry.tb_frame is handler for entry in entries(error)[-1:]):
            context = None
        members = getattr(error, "exceptions", ()) if type(error).__name__.endswith("ExceptionGroup") else ()
        error = error.__cause__ or context or next(iter(members), None)


def classify(error: BaseException) -> "tuple[str, str]":
    kinds = {kind.__name__ for kind in type(error).__mro__}
    frames = [entry.tb_frame for entry in entries(error)]
    raised_in = module_of(frames[-1]) if frames and is_standard(frames[-1].f_code.co_filename) else ""
    if isinstance(error, (KeyboardInterrupt, BrokenPipeError)):
        return "interrupted", ""
    if isinstance(error, ModuleNotFoundError) and error.name:
        return "no_module", error.name
    if isinstance(error, SyntaxError) and is_in_source(error):
        return "bad_syntax", str(place(error.filename or "<>", 0)["file"])
    if undefined_name(error):
        return "no_name", undefined_name(error)
    if isinstance(error, KeyError) and raised_in == "os":
        return "no_variable", str(error.args[0])
    if "CalledProcessError" in kinds:
        command = getattr(error, "cmd")
        words = command if isinstance(command, (list, tuple)) else str(command).split()
        return "child_failed", str(words[0]) if words else ""
    if wanted_input(error, frames, raised_in):
        return "no_input", ""
    is_unreachable = "URLError" in kinds and isinstance(getattr(error, "reason", None), OSError)
    if is_unreachable and not isinstance(getattr(error, "reason"), FileNotFoundError) or kinds & NETWORK_ERRORS:
        return "no_network", ""
    if isinstance(error, OSError):
        return classify_os_error(error, frames, raised_in)
    return "", ""


def undefined_name(error: BaseException) -> str:
    quoted = str(error).split("'") if type(error) in (NameError, ImportError, AttributeError) else []
    if len(quoted) > 2 and quoted[0] in ("name ", "cannot import name "):
        return quoted[1]
    if len(quoted) > 4 and quoted[0].endswith("module ") and "has no attribute" in str(error):
        return str(error).partition("has no attribute '")[2].partition("'")[0]
    return ""


def wanted_input(error: BaseException, frames: "list[FrameType]", raised_in: str) -> bool:
    if isinstance(error, EOFError):
        return raised_in == "getpass" or str(error) == "EOF when reading a line"
    if type(error).__name__ == "JSONDecodeError" and getattr(error, "doc", None) == "":
        return any("stdin" in frame.f_code.co_names for frame in frames)
    return type(error).__module__ == "termios" or isinstance(error, OSError) and error.filename == "/dev/tty"


def classify_os_error(error: OSError, frames: "list[FrameType]", raised_in: str) -> "tuple[str, str]":
    code = __import__("errno").errorcode.get(error.errno)  # which is built in
    path = os.fsdecode(error.filename) if isinstance(error.filename, (str, bytes, os.PathLike)) else ""
    function = frames[-1].f_code.co_name if raised_in else ""
    if function == "_execvpe":
        path = str(frames[-2].f_locals.get("file", path))
    starts_program = function in ("_execute_child", "_execvpe", "_posix_spawn")
    if starts_program and error.filename != frames[-1].f_locals.get("cwd", ""):
        is_absent = code == "ENOENT" and not ("/" in path and os.path.exists(path))
        if code in ("ENOENT", "EACCES", "ENOEXEC"):
            return "no_program" if is_absent else "not_runnable", path
    if code in ("ENOENT", "EISDIR", "ENOTDIR") and path:
        return "no_file", path
    if code == "ENOENT" and "connect" in frames[-1].f_code.co_names and error.filename is None:
        return "no_network", ""  # the socket of a service that is not running
    if code == "EEXIST":
        return "exists", path
    if code in ("ENOSPC", "EDQUOT"):
        return "no_space", ""
    is_unreadable = os.path.exists(path) and not os.access(path, os.R_OK)
    if code in ("EROFS", "EACCES", "EPERM") and path and not is_unreadable:
        return "write_refused", path
    is_timeout = code == "ETIMEDOUT" or raised_in in ("socket", "ssl") and not code
    if code in ("ENETUNREACH", "EHOSTUNREACH", "ENETDOWN", "EADDRINUSE") or is_timeout:
        return "no_network", ""
    return "", ""


# The end


def watch_exit() -> None:
    # Nothing tells an exit handler the status. But the interpreter reads it from the attribute "code" of the
    # SystemExit that ends it, and that is the only read with no caller. The type's attributes can be
    # reached only through gc.
    attributes = gc.get_referents(SystemExit.__dict__)[0]
    slot = attributes["code"]

    def code(error: SystemExit) -> object:
        value = slot.__get__(error)
        if sys._getframe().f_back is None:
            quietly(note_exit, error, value)
        return value

    attributes["code"] = property(code, slot.__set__, slot.__delete__)
    real_exit = sys.exit
    real_exit_now = os._exit

    def exit(status: "str | int | None" = None, /) -> "NoReturn":
        try:
            real_exit(status)
        except SystemExit:
            raise  # Before 3.12, the exception becomes an object only if something catches it.

    def _exit(status: int) -> "NoReturn":
        Seen.status = status
        quietly(finish)
        real_exit_now(status)

    if sys.version_info < (3, 12):
        replace(sys, "exit", exit)
    replace(os, "_exit", _exit)
    atexit.register(quietly, finish)


def note_exit(error: SystemExit, code: object) -> None:
    Seen.status = code if isinstance(code, int) else int(code is not None)
    Seen.refusal = refusal(error)
    handled = error.__context__
    if Seen.status and handled is not None and is_own_mistake(handled):
        Seen.crash = describe(handled)
    elif Seen.status and isinstance(handled, ImportError):
        note_broken_package(handled)
    # "python -m" turns the absence of its module into an exit.
    if type(handled).__module__ == "runpy" and "No module named " in str(code):
        missing = str(code).partition("No module named ")[2].strip("'").replace("'", " ").split()[0]
        Seen.crash = {"message": str(handled), "reason": "no_module", "subject": missing}


WRONG_CALLS = ("required positional argument", "required keyword-only argument", "unexpected keyword argument")


def is_own_mistake(error: BaseException) -> bool:
    """Tells whether no input can have caused an error. A handler that exits on one only words a crash differently."""
    is_wrong_call = type(error) is TypeError and any(words in str(error) for words in WRONG_CALLS)
    if not is_wrong_call and not undefined_name(error) or error.__traceback__ is None:
        return False
    last = entries(error)[-1]
    code = last.tb_frame.f_code
    if code.co_filename.startswith("<") or is_library(code.co_filename):
        return False
    sys.path.insert(0, STDLIB)  # ahead of any opcode.py of the script's
    try:
        from opcode import opname
    finally:
        del sys.path[0]
    # With f(**data) or getattr(module, name), the names may come from the input.
    operation = opname[code.co_code[last.tb_lasti]]
    if is_wrong_call:
        return "CALL" in operation and operation != "CALL_FUNCTION_EX"
    return operation.startswith(("LOAD_", "IMPORT_"))


def note_broken_package(error: ImportError) -> None:
    """Takes a module that a package lacks for the script's own failed import, as the script gave up on that."""
    reason, name = reason_of(error)
    places = [place(entry.tb_frame.f_code.co_filename, entry.tb_lineno) for entry in entries(error)]
    own = [by for by in places if not by["library"]]
    if reason == "no_module" and own and name in Seen.pending and Seen.pending[name][0]["library"]:
        Seen.pending[name] = (own[-1], Seen.pending[name][1])


def refusal(error: SystemExit) -> str:
    """Returns the message of a parser that refused the arguments. A script's own checks of them are not that."""
    handled: "list[object]" = [error.__context__]
    for entry in entries(error)[-1:]:
        for frame in callers(entry.tb_frame):
            if frame.f_code.co_name == "error" and frame.f_back and is_in(frame.f_back, "argparse", "optparse"):
                return str(frame.f_locals[frame.f_code.co_varnames[1]])
            if frame.f_code.co_name == "main" and module_of(frame) in ("click", "typer"):
                # Since 8.5, click leaves its handler before it exits, and keeps only the error's method "show".
                handled.append(getattr(frame.f_locals.get("report"), "__self__", None))
    for usage in handled:
        if isinstance(usage, Exception) and any(kind.__name__ == "UsageError" for kind in type(usage).__mro__):
            if module_of(entries(usage)[-1].tb_frame) in ("click", "typer"):
                return str(getattr(usage, "format_message")())
    return ""


def finish() -> None:
    if getpid() != PID:
        return  # a fork ends without the script having ended
    end: "Record" = {"exit_code": Seen.status & 0xFF, "refusal": Seen.refusal}
    if Seen.crash:
        end["crash"] = Seen.crash
    error = uncaught()
    if error is not None:
        end["exit_code"] = end["exit_code"] or (130 if isinstance(error, KeyboardInterrupt) else 1)
        end["crash"] = describe(error)
    failed = end["exit_code"] != 0
    quietly(send_pending_imports, failed)
    send("end", end, True)


# The start


def hide() -> None:
    """Takes the hook's folder out of os.environ, but not out of what children inherit."""
    variables = getattr(os.environ, "_data")
    others = [entry for entry in os.environ["PYTHONPATH"].split(":") if entry != FOLDER]
    if others:
        variables[b"PYTHONPATH"] = os.fsencode(":".join(others))
    else:
        del variables[b"PYTHONPATH"]
    if not sys.flags.ignore_environment and any(others):
        Seen.search_path = [absolute(entry) for entry in others]


def begin() -> None:
    Seen.directory = os.getcwd()
    quietly(hide)
    words = getattr(sys, "orig_argv", None) or ["", *sys.argv]  # orig_argv came in 3.10
    record: "Record" = {
        "language": "Python", "parent": os.getppid(), "program": sys.executable, "args": words[1:],
        "dir": Seen.directory, "script_args": sys.argv[1:],
    }
    if sys.argv[0] == "-c" and words[0]:
        record["code"] = words[-len(sys.argv)]
    elif sys.argv[0] not in ("-c", "-m", "-", ""):
        record["script"] = absolute(sys.argv[0])
        if not os.path.exists(sys.argv[0]):
            Seen.status = 2  # with no exception
    send("start", record)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), ImportWatcher)
    watch_programs()
    watch_exit()


def start() -> None:
    """Is called by the venv's .pth file or by sitecustomize, perhaps more than once."""
    if os.environ.get("SKILL_VERIFY_CLOCK") and not Seen.started:
        quietly(lambda: __import__("_skill_verify_clock").start(replace))
    if os.environ.get("SKILL_VERIFY_CODE_PAGE") and not Seen.started:
        quietly(lambda: __import__("_skill_verify_code_page").start(replace))
    sys.path[:] = [entry for entry in sys.path if entry != FOLDER]
    if not Seen.started and sys.implementation.name == "cpython":
        Seen.started = True
        quietly(begin)
