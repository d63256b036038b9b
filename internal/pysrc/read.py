"""Prints a line of JSON for each Python file named (see File in pysrc.go). Runs none of them."""
from __future__ import annotations

import ast
import json
import os
import sys

MAX_BYTES = 4 << 20
CATCHES_IMPORT = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}
EXITS = {"exit", "_exit", "quit", "die", "fail", "error_exit"}


def name_of(node: ast.AST | None) -> str:
    """The last part of a name such as sys.exit, or of what a call calls."""
    if isinstance(node, ast.Call):
        return name_of(node.func)
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def catches_import(kind: ast.expr | None) -> bool:
    kinds = kind.elts if isinstance(kind, ast.Tuple) else [kind]
    return kind is None or any(name_of(k) in CATCHES_IMPORT for k in kinds)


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


def read(path: str) -> dict[str, object]:
    if os.path.getsize(path) > MAX_BYTES:
        return {}
    with open(path, "rb") as f:
        source = f.read()
    tree = ast.parse(source)
    imports: list[object] = []
    find_imports(tree.body, imports, False, False, False)
    return {"path": path, "imports": imports}


for argument in sys.argv[1:]:
    try:
        facts = read(argument)
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        facts = {}
    print(json.dumps(facts), flush=True)
