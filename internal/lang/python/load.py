"""Runs the imports of a script (FILE ROOT) or of an example (--text CODE), and none of its work."""
import ast
import os
import sys
from typing import Dict, List, Set


def changes_path(node: ast.AST) -> bool:
    return any(
        isinstance(n, ast.Attribute) and (n.attr == "addsitedir" or n.attr == "path" and is_sys(n.value))
        for n in ast.walk(node)
    )


def is_sys(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id.lstrip("_") == "sys"


def prepares(node: ast.stmt) -> bool:
    if isinstance(node, ast.Try):
        return any(map(prepares, node.body)) and all(prepares(n) or is_constant(n) for n in node.body)
    if isinstance(node, (ast.If, ast.For)):
        return changes_path(node) and all(prepares(n) or isinstance(n, ast.Assign) for n in node.body)
    if isinstance(node, (ast.Expr, ast.Assign, ast.AugAssign)):
        return changes_path(node)
    return isinstance(node, (ast.Import, ast.ImportFrom))


def is_constant(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)


def names(node: ast.AST, context: type) -> Set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def needed(body: List[ast.stmt]) -> List[ast.stmt]:
    """Returns the imports and the changes to sys.path, with the statements that define what they use."""
    kept: List[ast.stmt] = []
    wanted: Set[str] = set()
    for node in reversed(body):
        defines = {node.name} if isinstance(node, (ast.FunctionDef, ast.ClassDef)) else names(node, ast.Store)
        if prepares(node) or defines & wanted:
            kept.append(node)
            wanted |= names(node, ast.Load)
    return kept[::-1]


def example(text: str) -> List[ast.stmt]:
    """Passes over what is not Python, since examples leave things out."""
    lines = text.splitlines()
    while True:
        try:
            return ast.parse("\n".join(lines)).body
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            while at > 0 and not lines[at]:
                at -= 1
            if not lines[at]:
                return []
            lines[at] = ""


def main(first: str, second: str) -> None:
    scope: Dict[str, object] = {"__name__": "loaded"}
    if first == "--text":
        file = "<string>"
        body = example(second)
        scope["__file__"] = os.path.abspath("example.py")
    else:
        file = first
        with open(file, "rb") as source:
            body = ast.parse(source.read(), file).body
        # Nothing shows whether it is run as a script or as a module, so it may import as either would.
        folder = os.path.dirname(file)
        scope.update(__file__=file, __package__=os.path.relpath(folder, second).replace(os.sep, ".").strip("."))
        if not scope["__package__"]:
            scope["__package__"] = os.path.basename(folder)
            second = os.path.dirname(second)
        while len(folder) >= len(second) > 1:
            sys.path.append(folder)
            folder = os.path.dirname(folder)
    sys.argv = [file]
    exec(compile(ast.Module(needed(body), []), file, "exec", dont_inherit=True), scope)


main(*sys.argv[1:])
