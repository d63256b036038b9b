"""Prints a line of JSON for each Python file named (see reader.go). Runs none of them.

For each, a line of input says which statements in its functions to leave out. See skim.go before reading more of those.
"""
from __future__ import annotations

# Importing ast, json and os would take twice as long as starting Python does.
import _ast as ast
import gc
import posix
import sys
from _json import encode_basestring, make_encoder

MAX_BYTES = 4 << 20
CATCHES_IMPORT = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}
CATCHES_START = {"FileNotFoundError", "OSError", "IOError", "EnvironmentError", "Exception", "BaseException"}
CATCHES_STATUS = {"CalledProcessError", "SubprocessError"}
EXITS = {"exit", "_exit", "quit", "die", "fail", "error_exit"}
SAYS = {"print", "eprint", "echo", "write", "flush", "dump", "print_exc", "log", "info", "warn", "warning", "error",
        "exception", "critical"}
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# Most of what a node holds is one of these, in which there is nothing to look for.
LEAVES = {int, str, type(None), ast.Load, ast.Store, ast.Name}
BUILT_IN_GENERICS = {"tuple", "list", "dict", "set", "frozenset", "type"}
# Only a file that has one of these can bind names that its top-level statements do not show.
BINDING_HINTS = (b"global ", b"globals()", b"sys.modules", b"exec(")
PARSER_HINTS = (b".parse_args(", b".parse_known_args(", b"import click", b"import typer", b"import rich_click")
# Scan enters only the statements that have one of these on their lines.
SCAN_HINTS = (
    b"--", b"/home/", b"Users", b"REMAINDER", b"parse_", b"BooleanOptionalAction", b"argv", b"sys.path",
    b"add_argument", b"add_option", b"getenv", b"environ", b":=",
)
# Where there is only one of these, it looks at the statements and at none of their expressions.
STATEMENT_HINTS = (b"def ", b"class ", b"except", b"case", b"type ")

# These two are as in package runs.
UNKNOWN = "${unknown}"
PARAMETER = "${parameter}"
MAX_VALUES = 8
# Only a file that has one of these words is searched for commands.
COMMAND_HINTS = (b"subprocess", b"os.system", b"import system", b"popen", b"os.exec", b"which(", b"find_executable")
STARTS_EITHER = {"subprocess." + name for name in ("run", "call", "check_call", "check_output", "Popen")}
STARTS_SHELL = {
    "os.system", "os.popen", "subprocess.getoutput", "subprocess.getstatusoutput", "asyncio.create_subprocess_shell",
}
STARTS_WORDS = {"asyncio.create_subprocess_exec", "os.execlp", "os.execvp", "os.execvpe"}


def name_of(node: ast.AST | None) -> str:
    """The last part of a name such as sys.exit, or of what a call calls."""
    if isinstance(node, ast.Call):
        return name_of(node.func)
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def caught_by(kind: ast.expr | None) -> set[str]:
    if isinstance(kind, ast.Tuple):
        return set(map(name_of, kind.elts))
    return {"BaseException" if kind is None else name_of(kind)}


def gives_up(body: list[ast.stmt]) -> bool:
    return any(isinstance(s, ast.Raise) or isinstance(s, ast.Expr) and name_of(s.value) in EXITS for s in body)


def is_main_test(test: ast.expr) -> bool:
    return isinstance(test, ast.Compare) and name_of(test.left) == "__name__"


def is_failure(status: ast.AST | None) -> bool:
    """Whether an exit status is a message or a number other than 0, and not that of a program which took over."""
    if isinstance(status, ast.Call):
        return name_of(status) in ("format", "dumps", "str")
    return status is not None and getattr(status, "value", True) not in (0, None)


def ends_in_failure(node: ast.stmt) -> bool:
    if isinstance(node, ast.Return):
        return type(getattr(node.value, "value", None)) is int and is_failure(node.value)
    call = getattr(node, "exc", None) or getattr(node, "value", None)
    if name_of(call) in EXITS or name_of(call) == "SystemExit":
        return any(map(is_failure, getattr(call, "args", [])))
    return isinstance(node, ast.Raise)


def only_exits(handler: list[ast.stmt]) -> bool:
    """Whether a handler fails, and does no more before that than to say why."""
    says = [isinstance(s, ast.Import) or isinstance(s, ast.Expr) and name_of(s.value) in SAYS for s in handler[:-1]]
    return all(says) and ends_in_failure(handler[-1])


def blocks_of(node: ast.stmt) -> list[ast.stmt]:
    """The statements directly inside one."""
    holders = [node, *getattr(node, "cases", []), *getattr(node, "handlers", [])]
    return [s for holder in holders for field in ("body", "orelse", "finalbody") for s in getattr(holder, field, [])]


def may_leave(node: ast.stmt) -> bool:
    """Whether a statement may end its function or the script, and not by failing."""
    if isinstance(node, DEFINITIONS):
        return False
    name = name_of(getattr(node, "exc", None) or getattr(node, "value", None))
    if isinstance(node, ast.Return) or name in EXITS or name == "SystemExit" or name.startswith("execv"):
        return not ends_in_failure(node)
    return any(map(may_leave, blocks_of(node)))


class MainPath:
    """The import statements that every successful run of a file as a script passes through."""

    def __init__(self, tree: ast.Module) -> None:
        functions = (ast.FunctionDef, ast.AsyncFunctionDef)
        self.uncalled = {node.name: node for node in tree.body if isinstance(node, functions)}
        self.imports: set[ast.stmt] = set()
        self.block(tree.body)

    def block(self, body: list[ast.stmt]) -> None:
        for node in body:
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                self.imports.add(node)
            elif isinstance(node, ast.If) and is_main_test(node.test) or isinstance(node, ast.With):
                self.block(node.body)
            elif isinstance(node, ast.Try):
                if all(only_exits(h.body) for h in node.handlers if caught_by(h.type) & CATCHES_IMPORT):
                    self.block(node.body)
            else:
                self.call(getattr(node, "exc", None) or getattr(node, "value", None))
            if may_leave(node):
                return

    def call(self, node: ast.AST | None) -> None:
        if isinstance(node, ast.Await):
            self.call(node.value)
        elif isinstance(node, ast.Call):
            for argument in node.args:
                self.call(argument)
            function = self.uncalled.pop(getattr(node.func, "id", ""), None)
            if function and not function.decorator_list:  # a decorator may call something else
                self.block(function.body)


def find_imports(body: list[ast.stmt], marks: set[str], found: dict[ast.stmt, set[str]]) -> None:
    """Gives each import statement the marks of its place, which are as in lang.Import."""
    for node in body:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            found[node] = marks
        elif isinstance(node, ast.Try):
            find_imports(node.body + node.orelse, marks | guard_of(node), found)
            for handler in node.handlers:
                find_imports(handler.body, marks | {"optional", "guarded", "deferred"}, found)
            find_imports(node.finalbody, marks, found)
        elif isinstance(node, ast.With):
            suppressed = any(name_of(item.context_expr) == "suppress" for item in node.items)
            find_imports(node.body, marks | {"optional", "guarded"} if suppressed else marks, found)
        elif isinstance(node, ast.If):
            if name_of(node.test) != "TYPE_CHECKING":
                find_imports(node.body, marks if is_main_test(node.test) else marks | {"deferred"}, found)
            find_imports(node.orelse, marks | {"deferred"}, found)
        elif hasattr(node, "body") or hasattr(node, "cases"):
            find_imports(blocks_of(node), marks if isinstance(node, ast.ClassDef) else marks | {"deferred"}, found)


def guard_of(node: ast.Try) -> set[str]:
    handlers = [h.body for h in node.handlers if caught_by(h.type) & CATCHES_IMPORT]
    if not handlers:
        return set()
    if only_exits(handlers[0]):
        return {"guarded"}
    return {"guarded", "recovers"} if gives_up(handlers[0]) else {"guarded", "optional"}


def imports_of(tree: ast.Module) -> list[object]:
    found: dict[ast.stmt, set[str]] = {}
    find_imports(tree.body, set(), found)
    on_main_path = MainPath(tree).imports if any("deferred" in marks for marks in found.values()) else set()
    imports: list[object] = []
    for node, marks in found.items():
        place: dict[str, object] = {mark: True for mark in marks - {"recovers"}}
        place["line"] = node.lineno
        if "guarded" in marks and not marks & {"optional", "recovers"}:
            place["fatal"] = True
        if "deferred" in marks and node in on_main_path:
            place["on_main_path"] = True
        if isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            imports.append({"module": module, "names": [a.name for a in node.names], **place})
        elif isinstance(node, ast.Import):
            imports += [{"module": alias.name, **place} for alias in node.names]
    return imports


def defined_in(body: list[ast.stmt]) -> list[str]:
    """The names that the statements of a module bind. "*" stands for others that reading cannot tell."""
    names = []
    for node in body:
        if isinstance(node, DEFINITIONS):
            names.append("*" if node.name == "__getattr__" else node.name)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            names += [alias.asname or alias.name.partition(".")[0] for alias in node.names]
        else:
            targets = [getattr(node, "target", None), getattr(node, "name", None), *getattr(node, "targets", [])]
            targets += [item.optional_vars for item in getattr(node, "items", [])]
            for target in targets:  # which grows as tuples are unpacked
                targets += getattr(target, "elts", [])
            names += [target.id for target in targets if isinstance(target, ast.Name)] + defined_in(blocks_of(node))
    return names


def text_of(node: ast.AST | None) -> str | None:
    if type(node).__name__ == "Index":  # Python 3.8 wraps a subscript
        node = getattr(node, "value")
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def minor_needed(annotation: ast.AST | None) -> int:
    """The Python 3.N that can evaluate an annotation, or 0 if any can."""
    if isinstance(annotation, ast.BinOp):
        return 10 if isinstance(annotation.op, ast.BitOr) else 0
    if annotation is None or isinstance(annotation, (ast.Name, ast.Constant)):
        return 0
    inner = [getattr(annotation, name) for name in ("slice", "value") if hasattr(annotation, name)]
    inner += getattr(annotation, "elts", [])
    is_generic = isinstance(annotation, ast.Subscript) and getattr(annotation.value, "id", "") in BUILT_IN_GENERICS
    return max([9 if is_generic else 0, *map(minor_needed, inner)])


def hinted_lines(source: bytes, hints: tuple[bytes, ...]) -> bytearray:
    """Has a 1 at the number of each line with one of the hints."""
    source = source.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    hinted = bytearray(source.count(b"\n") + 2)
    for hint in hints:
        line = 1
        for before in source.split(hint)[:-1]:
            line += before.count(b"\n")
            hinted[line] = 1
    return hinted


class Scan:
    """What the expressions of a file show."""

    def __init__(self, tree: ast.Module, source: bytes) -> None:
        self.flags: set[str] = set()
        self.marks: set[str] = set()
        self.paths: list[object] = []
        self.variables: list[object] = []
        self.features: list[object] = []
        self.tried: set[str] = set()
        futures = [n for n in tree.body if isinstance(n, ast.ImportFrom) and n.module == "__future__"]
        self.eager = not any(alias.name == "annotations" for n in futures for alias in n.names)
        visitors = {name[3:]: getattr(self, name) for name in dir(self) if name.startswith("on_")}
        hinted = hinted_lines(source, SCAN_HINTS)
        outlined = hinted_lines(source, STATEMENT_HINTS)
        # A loop of its own is much faster than ast.walk.
        stack: list[object] = [tree]
        while stack:
            node = stack.pop()
            kind = type(node).__name__
            if kind == "list":
                stack += node  # type: ignore[arg-type]
            elif isinstance(node, ast.stmt) and hinted.find(1, node.lineno, (node.end_lineno or 0) + 1) < 0:
                if outlined.find(1, node.lineno, (node.end_lineno or 0) + 1) < 0:
                    continue
                if kind in visitors:
                    visitors[kind](node)
                stack += [value for value in node.__dict__.values() if type(value) is list]
            elif isinstance(node, ast.AST) and kind != "Name":
                if kind in visitors:
                    visitors[kind](node)
                is_docstring = kind == "Expr" and text_of(getattr(node, "value")) is not None
                if kind != "Constant" and not is_docstring:
                    stack += [value for value in node.__dict__.values() if type(value) not in LEAVES]

    def on_Constant(self, node: ast.Constant) -> None:
        text = node.value
        if isinstance(text, str) and len(text) < 500:
            if text.startswith("--") and " " not in text:
                self.flags.update(text.split("/"))
            elif "/home/" in text or "Users" in text:
                self.paths.append({"text": text, "line": node.lineno})

    def on_Attribute(self, node: ast.Attribute) -> None:
        if node.attr in ("REMAINDER", "parse_known_args", "parse_known_intermixed_args"):
            self.marks.add("any_flag")
        elif node.attr in ("parse_args", "parse_intermixed_args", "BooleanOptionalAction"):
            self.marks.add(node.attr.replace("intermixed_", ""))
        elif node.attr in ("argv", "path") and name_of(node.value) == "sys":
            self.marks.add("sys." + node.attr)

    def on_Call(self, node: ast.Call) -> None:
        name, first = name_of(node), node.args[0] if node.args else None
        if name in ("add_argument", "add_option") and any(text_of(a) is None for a in node.args):
            self.marks.add("any_flag")
        elif name == "getenv" or name == "get" and name_of(getattr(node.func, "value", None)) == "environ":
            if text_of(first):
                self.variables.append({"name": text_of(first), "line": node.lineno})

    def on_Subscript(self, node: ast.Subscript) -> None:
        if name_of(node.value) == "environ" and text_of(node.slice):
            loads = isinstance(node.ctx, ast.Load)
            name = text_of(node.slice)
            self.variables.append({"name": name, "line": node.lineno, "required": loads, "set": not loads})

    def on_FunctionDef(self, node: ast.FunctionDef) -> None:
        parameters = node.args.posonlyargs + node.args.args + node.args.kwonlyargs
        self.annotated([a.annotation for a in parameters] + [node.returns], "a signature", node.lineno)

    on_AsyncFunctionDef = on_FunctionDef

    def on_ClassDef(self, node: ast.ClassDef | ast.Module) -> None:
        for field in node.body:  # those in a function are never evaluated
            if isinstance(field, ast.AnnAssign):
                self.annotated([field.annotation], "an annotation", field.lineno)

    on_Module = on_ClassDef

    def annotated(self, annotations: list[ast.expr | None], where: str, line: int) -> None:
        minor = max(map(minor_needed, annotations)) if self.eager else 0
        if minor:
            what = "X | Y" if minor == 10 else "a type such as list[X]"
            self.features.append({"what": what + " in " + where, "minor": minor, "line": line})

    def on_NamedExpr(self, node: ast.NamedExpr) -> None:
        self.features.append({"what": ":=", "minor": 8, "line": node.lineno})

    def on_Try(self, node: ast.Try) -> None:
        if any(caught_by(h.type) & CATCHES_START and not reports_failure(h.body) for h in node.handlers):
            values = [getattr(s, "value", None) or getattr(s, "test", None) for s in node.body]
            self.tried.update(name_of(value) for value in values if isinstance(value, ast.Call))

    def on_Match(self, node: ast.stmt) -> None:
        self.features.append({"what": "match", "minor": 10, "line": node.lineno})

    def on_TryStar(self, node: ast.stmt) -> None:
        self.features.append({"what": "except*", "minor": 11, "line": node.lineno})

    def on_TypeAlias(self, node: ast.stmt) -> None:
        self.features.append({"what": "a type statement", "minor": 12, "line": node.lineno})


def reports_failure(handler: list[ast.stmt]) -> bool:
    """Whether a handler gives up, or returns an exit status as main does."""
    statuses = [getattr(s.value, "value", None) for s in handler if isinstance(s, ast.Return)]
    return gives_up(handler) or any(type(status) is int and status != 0 for status in statuses)


class Scope:
    """The values that names may have in a block. A value is a string or a list of words."""

    def __init__(self, outer: Scope | None = None) -> None:
        self.outer = outer
        self.values: dict[str, list[str | list[str]]] = {}

    def get(self, name: str) -> list[str | list[str]]:
        return self.values.get(name) or (self.outer.get(name) if self.outer else [])

    def merge(self, branch: Scope) -> None:
        for name, values in branch.values.items():
            before = self.get(name)
            self.values[name] = (before + [value for value in values if value not in before])[:MAX_VALUES]

    def evaluate(self, node: ast.AST | None) -> list[str | list[str]]:
        """The values that an expression may have; never none."""
        if isinstance(node, ast.Name):
            return self.get(node.id) or [UNKNOWN]
        if isinstance(node, (ast.List, ast.Tuple)):
            return [[word for element in node.elts for word in self.words(element)]]
        if isinstance(node, ast.JoinedStr):
            return ["".join(self.word(getattr(part, "value")) if isinstance(part, ast.FormattedValue)
                            else self.word(part) for part in node.values)]
        if isinstance(node, ast.IfExp):
            return (self.evaluate(node.body) + self.evaluate(node.orelse))[:MAX_VALUES]
        if isinstance(node, ast.BinOp):
            return [self.combine(left, node) for left in self.evaluate(node.left)]
        if isinstance(node, ast.Attribute) and node.attr == "executable":
            return ["$PYTHON"]
        if isinstance(node, ast.Subscript) and self.evaluate(node.value) == [PARAMETER]:
            return [PARAMETER]
        if isinstance(node, ast.Call):
            return self.result(node)
        return [text_of(node) or UNKNOWN]

    def combine(self, left: str | list[str], node: ast.BinOp) -> str | list[str]:
        if isinstance(node.op, ast.Div):  # a pathlib path
            return UNKNOWN + "/" + self.word(node.right)
        if isinstance(node.op, ast.Mod) and isinstance(left, str):
            return left.replace("%s", UNKNOWN).replace("%d", UNKNOWN)
        if not isinstance(node.op, ast.Add):
            return UNKNOWN
        right = self.evaluate(node.right)[0]
        if isinstance(left, str) and isinstance(right, str):
            return (left + right)[:2000]
        return (as_words(left) + as_words(right))[:100]

    def result(self, node: ast.Call) -> list[str | list[str]]:
        name = name_of(node)
        owner = getattr(node.func, "value", None)
        if name == "split":
            line = self.word(node.args[0] if name_of(owner) == "shlex" and node.args else owner)
            return [line.split()]
        if name == "format":
            return self.evaluate(owner)
        if name in ("str", "list", "fspath") and node.args:
            return self.evaluate(node.args[0])
        if name == "join" and name_of(owner) == "path" and node.args:
            return [UNKNOWN + "/" + self.word(node.args[-1])]
        return [UNKNOWN]

    def word(self, node: ast.AST | None) -> str:
        values = self.evaluate(node)
        return values[0][:2000] if len(values) == 1 and isinstance(values[0], str) else UNKNOWN

    def words(self, node: ast.AST) -> list[str]:
        if not isinstance(node, ast.Starred):
            return [self.word(node)]
        values = self.evaluate(node.value)
        return as_words(values[0])[:100] if len(values) == 1 else [UNKNOWN]


def as_words(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


class Place:
    """What surrounds a statement: its function, the conditions that it stands under, and what is caught there."""

    def __init__(self, function: str = "", conditions: str = "", flags: frozenset[str] = frozenset()) -> None:
        self.function = function
        self.conditions = conditions
        self.flags = flags

    def plus(self, *flags: str, condition: str = "") -> Place:
        return Place(self.function, (self.conditions + " " + condition)[-500:], self.flags.union(flags))

    def describe(self, line: int) -> dict[str, object]:
        flags = {flag: True for flag in ("handled", "optional", "alternative") if flag in self.flags}
        return {"line": line, "function": self.function, "conditions": self.conditions.strip(), **flags}


class Commands:
    """The commands that a file starts. A look for a program is given as the command "which"."""

    def __init__(self, tree: ast.Module, source: bytes) -> None:
        self.lines = source.splitlines()
        self.imported: dict[str, str] = {}
        self.functions: list[tuple[ast.FunctionDef | ast.AsyncFunctionDef, Scope]] = []
        self.commands: list[object] = []
        self.names: set[str] = set()
        self.changes_path = False
        # The calls of each function, with their first argument.
        self.calls: dict[str, list[tuple[list[str | list[str]], int, Place]]] = {}

        self.block(tree.body, Scope(), Place())
        for function, scope in self.functions:
            reassigned = [name for node in function.body if isinstance(node, ast.Global) for name in node.names]
            scope.values.update({name: [UNKNOWN] for name in reassigned})
        for function, scope in self.functions:  # which grows as inner ones are found
            self.function(function, scope)

    def facts(self) -> dict[str, object]:
        defined = {function.name for function, _ in self.functions}
        uses = [
            {"name": name, "argument": as_words(values[0]) if len(values) == 1 else [], **place.describe(line)}
            for name in sorted(defined) for values, line, place in self.calls.get(name, [])
        ]
        return {"commands": self.commands, "uses": uses, "names": sorted(self.names), "changes_path": self.changes_path}

    def function(self, node: ast.FunctionDef | ast.AsyncFunctionDef, outer: Scope) -> None:
        scope = Scope(outer)
        parameters = [a.arg for a in node.args.posonlyargs + node.args.args + node.args.kwonlyargs]
        for i, name in enumerate(name for name in parameters if name not in ("self", "cls")):
            scope.values[name] = [UNKNOWN if i else PARAMETER]
        # A framework calls these, as click does its commands.
        unnamed = node.name.startswith("__") or any(isinstance(d, ast.Call) for d in node.decorator_list)
        self.block(node.body, scope, Place("" if unnamed else node.name))

    def branch(self, body: list[ast.stmt], scope: Scope, place: Place) -> Scope:
        inner = Scope(scope)
        self.block(body, inner, place)
        return inner

    def block(self, body: list[ast.stmt], scope: Scope, place: Place) -> None:
        for node in body:
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
                self.functions.append((node, scope))
            elif isinstance(node, ast.Import):
                self.imported.update({alias.asname or alias.name: alias.name for alias in node.names})
            elif isinstance(node, ast.ImportFrom):
                self.imported.update({a.asname or a.name: "%s.%s" % (node.module, a.name) for a in node.names})
            elif isinstance(node, ast.Try):
                self.attempt(node, scope, place)
            elif isinstance(node, ast.If):
                self.choice(node, scope, place)
            else:
                self.statement(node, scope, place)

    def attempt(self, node: ast.Try, scope: Scope, place: Place) -> None:
        flags = []
        for handler in node.handlers:
            caught = caught_by(handler.type)
            carries_on = not reports_failure(handler.body)
            if caught & CATCHES_START and "handled" not in flags:
                flags.append("handled")
                if carries_on or "FileNotFoundError" in caught:
                    flags.append("optional" if carries_on else "sought")
            elif caught & CATCHES_STATUS and carries_on:
                flags.append("status_read")
        self.block(node.body, scope, place.plus(*flags))
        self.block(node.orelse, scope, place)
        for handler in node.handlers:
            scope.merge(self.branch(handler.body, scope, place.plus("alternative")))
        self.block(node.finalbody, scope, place)

    def choice(self, node: ast.If, scope: Scope, place: Place) -> None:
        self.expressions([node.test], scope, place.plus("status_read"))
        test = b" ".join(self.lines[node.test.lineno - 1:node.test.end_lineno]).decode("utf-8", "replace")
        inside = place.plus(condition=test.strip())
        for branch in [self.branch(body, scope, inside) for body in (node.body, node.orelse)]:
            scope.merge(branch)

    def statement(self, node: ast.stmt, scope: Scope, place: Place) -> None:
        blocks = ("body", "orelse", "cases")
        self.expressions([value for field, value in node.__dict__.items() if field not in blocks], scope, place)
        if isinstance(node, (ast.Assign, ast.AnnAssign)):
            for target in getattr(node, "targets", None) or [getattr(node, "target")]:
                self.assign(target, scope.evaluate(node.value), scope)
        elif isinstance(node, ast.For):
            self.assign(node.target, [UNKNOWN], scope)
        elif isinstance(node, ast.With) and any(name_of(item.context_expr) == "suppress" for item in node.items):
            place = place.plus("handled", "optional")
        for holder in [node, *getattr(node, "cases", [])]:
            body = getattr(holder, "body", []) + getattr(holder, "orelse", [])
            if body:
                scope.merge(self.branch(body, scope, place))

    def assign(self, target: ast.expr, values: list[str | list[str]], scope: Scope) -> None:
        if isinstance(target, ast.Name):
            scope.values[target.id] = values
        elif isinstance(target, ast.Subscript) and text_of(target.slice) == "PATH":
            self.changes_path = True
        for part in getattr(target, "elts", []):
            self.assign(part, [UNKNOWN], scope)

    def expressions(self, stack: list[object], scope: Scope, place: Place) -> None:
        while stack:
            node = stack.pop()
            if isinstance(node, list):
                stack += node
            elif isinstance(node, ast.AST) and not isinstance(node, (ast.Name, ast.Constant)):
                if isinstance(node, ast.Call) and self.call(node, scope, place):
                    continue
                self.note_names(node)
                stack += [value for value in node.__dict__.values() if type(value) not in LEAVES]

    def note_names(self, node: ast.AST) -> None:
        held = getattr(node, "elts", None) or getattr(node, "keys", None) or getattr(node, "args", None)
        if not isinstance(held, list):
            return
        words = [text_of(item) or "" for item in held]
        is_command = isinstance(node, ast.List) and any(word[:1] in ("", "-") for word in words)
        if not is_command:
            self.names.update(word for word in words if 0 < len(word) < 80 and " " not in word)

    def call(self, node: ast.Call, scope: Scope, place: Place) -> bool:
        """Takes in a call, and tells whether it starts a command."""
        name = name_of(node)
        owner = name_of(getattr(node.func, "value", None))
        full = self.imported.get(owner, owner) + "." + name if owner else self.imported.get(name, "")
        options = {keyword.arg: keyword.value for keyword in node.keywords}
        first = node.args[0] if node.args else options.get("args")
        if full in STARTS_WORDS:
            values: list[str | list[str]] = [[word for arg in node.args for word in scope.words(arg)]]
        elif full in STARTS_EITHER or full in STARTS_SHELL:
            values = scope.evaluate(first)
        else:
            tests_file = name in ("exists", "isfile", "access") and "/bin/" in (text_of(first) or "")
            if name in ("which", "find_executable") or tests_file:
                for value in scope.evaluate(first):
                    self.start(["which", *as_words(value)[:1]], False, node.lineno, place)
            if name == "insert" and scope.get(owner):
                scope.values[owner] = [UNKNOWN]
            # Another object's method may only share its name with a function of this file.
            is_own = isinstance(node.func, ast.Name) or owner in ("self", "cls")
            self.calls.setdefault(name, []).append((scope.evaluate(first) if is_own else [], node.lineno, place))
            return False
        shell = full in STARTS_SHELL or bool(getattr(options.get("shell"), "value", "shell" in options))
        if len({" ".join(as_words(value)).partition(" ")[0] for value in values}) > 1:
            place = place.plus("alternative")
        for value in values if "executable" not in options or shell else []:
            self.start(value, shell, node.lineno, place)
        return True

    def start(self, command: str | list[str], shell: bool, line: int, place: Place) -> None:
        words = as_words(command)
        if not words:
            return
        if "sought" in place.flags and not shell:
            self.commands.append({"args": ["which", words[0]], **place.describe(line)})
        if shell:  # which raises nothing for an absent program, and only gives a status
            place = place.plus("handled", "optional") if "status_read" in place.flags else place.plus("handled")
        self.commands.append({"shell" if shell else "args": words[0] if shell else words, **place.describe(line)})


def find_commands(tree: ast.Module, source: bytes) -> dict[str, object]:
    try:
        return Commands(tree, source).facts()
    except RecursionError:  # the rest of what the file shows is still good
        return {}


def find_cli(tree: ast.Module, source: bytes) -> dict[str, object]:
    """Few files read a command line, so the modules for that are loaded only when one does."""
    cli = None
    if any(hint in source for hint in PARSER_HINTS):
        from read_cli import find_parser
        cli = find_parser(tree, source)
    elif b"sys.argv" in source:
        from read_argv import find_dispatch
        cli = find_dispatch(tree)
    if cli:
        return {"cli": cli}
    # A file that defines nothing may be a stub, or only a note that the real script is elsewhere.
    defines = any(isinstance(node, (ast.FunctionDef, ast.ClassDef)) for node in tree.body)
    return {"no_argv": defines and b"argv" not in source, "no_entry": all(map(only_defines, tree.body))}


def only_defines(node: ast.stmt) -> bool:
    """Says whether a statement at the top of a file runs none of the file's functions, and prints nothing."""
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
        return not node.decorator_list
    if isinstance(node, (ast.Assign, ast.AnnAssign)):
        return not calls_by_name(node)
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    return isinstance(node, (ast.Import, ast.ImportFrom, ast.ClassDef))


def calls_by_name(statement: ast.stmt) -> bool:
    """Says whether a statement has a call such as main(). One such as re.compile() is a library's."""
    pending: list[object] = [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            return True
        if isinstance(node, list):
            pending += node
        elif isinstance(node, ast.AST):
            pending += [getattr(node, field, None) for field in node._fields]
    return False


def without(source: bytes, idle: bytes) -> bytes:
    """Puts "pass" in the place of each run of lines in idle. The other lines keep their numbers."""
    lines = source.splitlines(keepends=True)
    for run in idle.split():
        first, last = map(int, run.split(b"-"))
        if last > len(lines):  # the file has changed since
            return source
        line = lines[first - 1]
        lines[first - 1:last] = [line[:-len(line.lstrip())] + b"pass\n"] + [b"\n"] * (last - first)
    return b"".join(lines)


def read(path: str, idle: bytes) -> dict[str, object]:
    with open(path, "rb") as f:
        source = f.read(MAX_BYTES + 1)
    if len(source) > MAX_BYTES:
        return {}
    runs_commands = any(hint in source for hint in COMMAND_HINTS)  # which any statement may help to make up
    code = source if runs_commands else without(source, idle)
    try:
        tree = compile(code, path, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        fault = {"text": getattr(error, "msg", str(error)), "line": getattr(error, "lineno", None) or 1}
        return {"path": path, "syntax_error": fault}
    assert isinstance(tree, ast.Module)
    defines = ["*"] if any(hint in source for hint in BINDING_HINTS) else defined_in(tree.body)
    scan = Scan(tree, code)
    return {
        "path": path, "imports": imports_of(tree), "defines": defines,
        "flags": sorted(scan.flags), "marks": sorted(scan.marks),
        "paths": scan.paths[::-1], "variables": scan.variables[::-1], "features": scan.features[::-1],
        "tried": sorted(scan.tried), **(find_commands(tree, source) if runs_commands else {}), **find_cli(tree, source),
    }


as_json = make_encoder(None, str, encode_basestring, None, ":", ",", False, False, False)
gc.disable()  # a tree has no cycles, and looking for them doubles the time to build one
for argument in sys.argv[1:]:
    try:
        facts = read(argument, sys.stdin.buffer.readline())
    except (OSError, RecursionError, MemoryError):
        facts = {}
    sys.stdout.buffer.write("".join(as_json(facts, 0)).encode("utf-8", "replace") + b"\n")
    sys.stdout.buffer.flush()
posix._exit(0)  # an ordinary exit would first take every tree apart
