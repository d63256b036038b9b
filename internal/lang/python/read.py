"""Prints a line of JSON for each Python file named (see reader.go). Runs none of them."""
from __future__ import annotations

# Importing ast, json and os would take twice as long as starting Python does.
import _ast as ast
import gc
import sys

MAX_BYTES = 4 << 20
ESCAPES = {code: "\\u%04x" % code for code in [*range(32), ord('"'), ord("\\")]}
CATCHES_IMPORT = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}
EXITS = {"exit", "_exit", "quit", "die", "fail", "error_exit"}


def name_of(node: ast.AST | None) -> str:
    """The last part of a name such as sys.exit, or of what a call calls."""
    if isinstance(node, ast.Call):
        return name_of(node.func)
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def catches_import(kind: ast.expr | None) -> bool:
    if isinstance(kind, ast.Tuple):
        return any(map(catches_import, kind.elts))
    return kind is None or name_of(kind) in CATCHES_IMPORT


def gives_up(body: list[ast.stmt]) -> bool:
    return any(isinstance(s, ast.Raise) or isinstance(s, ast.Expr) and name_of(s.value) in EXITS for s in body)


def is_main_test(test: ast.expr) -> bool:
    return isinstance(test, ast.Compare) and name_of(test.left) == "__name__"


def find_imports(body: list[ast.stmt], found: list[object], optional: bool, guarded: bool, deferred: bool) -> None:
    for node in body:
        place = {"line": node.lineno, "optional": optional, "guarded": guarded, "deferred": deferred}
        if isinstance(node, ast.Import):
            found += [{"module": alias.name, **place} for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            found.append({"module": "." * node.level + (node.module or ""), "names": [a.name for a in node.names], **place})
        elif isinstance(node, ast.Try):
            handlers = [h for h in node.handlers if catches_import(h.type)]
            carries_on = bool(handlers) and not gives_up(handlers[0].body)
            find_imports(node.body + node.orelse, found, optional or carries_on, guarded or bool(handlers), deferred)
            for handler in node.handlers:
                find_imports(handler.body, found, True, True, True)
            find_imports(node.finalbody, found, optional, guarded, deferred)
        elif isinstance(node, ast.With):
            suppressed = any(name_of(item.context_expr) == "suppress" for item in node.items)
            find_imports(node.body, found, optional or suppressed, guarded or suppressed, deferred)
        elif isinstance(node, ast.If):
            if name_of(node.test) != "TYPE_CHECKING":
                find_imports(node.body, found, optional, guarded, deferred or not is_main_test(node.test))
            find_imports(node.orelse, found, optional, guarded, True)
        else:
            for holder in [node, *getattr(node, "cases", [])]:
                inner = getattr(holder, "body", []) + getattr(holder, "orelse", [])
                find_imports(inner, found, optional, guarded, deferred or not isinstance(node, ast.ClassDef))


def text_of(node: ast.AST | None) -> str | None:
    if type(node).__name__ == "Index":  # Python 3.8 wraps a subscript
        node = getattr(node, "value")
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def has_union(annotation: ast.AST | None) -> bool:
    if isinstance(annotation, ast.BinOp):
        return isinstance(annotation.op, ast.BitOr)
    inner = [getattr(annotation, name) for name in ("slice", "value") if hasattr(annotation, name)] + getattr(annotation, "elts", [])
    return any(has_union(node) for node in inner if isinstance(node, ast.AST))


class Scan:
    """What the expressions of a file show."""

    def __init__(self, tree: ast.Module) -> None:
        self.flags: set[str] = set()
        self.marks: set[str] = set()
        self.paths: list[object] = []
        self.variables: list[object] = []
        self.features: list[object] = []
        self.eager = not any(isinstance(n, ast.ImportFrom) and n.module == "__future__" and "annotations" in [a.name for a in n.names] for n in tree.body)
        visitors = {name[3:]: getattr(self, name) for name in dir(self) if name.startswith("on_")}
        # A loop of its own is much faster than ast.walk, and this is most of lint's time.
        stack: list[object] = [tree]
        while stack:
            node = stack.pop()
            kind = type(node).__name__
            if kind == "list":
                stack += node  # type: ignore[arg-type]
            elif isinstance(node, ast.AST) and kind != "Name":
                if kind in visitors:
                    visitors[kind](node)
                if kind != "Constant" and not (kind == "Expr" and text_of(getattr(node, "value")) is not None):  # a docstring
                    stack += [value for value in node.__dict__.values() if type(value) is not int]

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
            self.variables.append({"name": text_of(node.slice), "line": node.lineno, "required": loads, "set": not loads})

    def on_FunctionDef(self, node: ast.FunctionDef) -> None:
        annotations = [a.annotation for a in node.args.posonlyargs + node.args.args + node.args.kwonlyargs] + [node.returns]
        if self.eager and any(map(has_union, annotations)):
            self.features.append({"what": "X | Y in a signature", "minor": 10, "line": node.lineno})

    on_AsyncFunctionDef = on_FunctionDef

    def on_Match(self, node: ast.stmt) -> None:
        self.features.append({"what": "match", "minor": 10, "line": node.lineno})

    def on_TryStar(self, node: ast.stmt) -> None:
        self.features.append({"what": "except*", "minor": 11, "line": node.lineno})

    def on_TypeAlias(self, node: ast.stmt) -> None:
        self.features.append({"what": "a type statement", "minor": 12, "line": node.lineno})


def read(path: str) -> dict[str, object]:
    with open(path, "rb") as f:
        source = f.read(MAX_BYTES + 1)
    if len(source) > MAX_BYTES:
        return {}
    try:
        tree = compile(source, path, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        return {"path": path, "syntax_error": {"text": getattr(error, "msg", str(error)), "line": getattr(error, "lineno", None) or 1}}
    assert isinstance(tree, ast.Module)
    imports: list[object] = []
    find_imports(tree.body, imports, False, False, False)
    scan = Scan(tree)
    return {
        "path": path, "imports": imports, "flags": sorted(scan.flags), "marks": sorted(scan.marks),
        "paths": scan.paths[::-1], "variables": scan.variables[::-1], "features": scan.features[::-1],
    }


def as_json(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(as_json(key) + ":" + as_json(item) for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(as_json, value)) + "]"
    if isinstance(value, str):
        return '"' + value.translate(ESCAPES) + '"'
    return str(value).lower()  # a number or a truth value


gc.disable()  # a tree has no cycles, and looking for them doubles the time to build one
for argument in sys.argv[1:]:
    try:
        facts = read(argument)
    except (OSError, RecursionError, MemoryError):
        facts = {}
    sys.stdout.buffer.write(as_json(facts).encode("utf-8", "replace") + b"\n")
    sys.stdout.buffer.flush()
