"""Runs the imports of a script (FILE ROOT) or of an example (--text CODE ROOT), and none of its work."""
import ast
import inspect
import os
import re
import sys
from typing import Callable, Dict, Iterator, List, Optional, Set, Tuple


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


def example(lines: List[str]) -> List[ast.stmt]:
    """Empties the lines that are not Python, since examples leave things out."""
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


def bound_names(tree: ast.AST) -> Iterator[str]:
    """Yields a name each time that something gives it a value."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.alias):
            yield node.asname or node.name
        elif isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(getattr(node, "name", None), str):
            yield getattr(node, "name")


def calls(node: ast.AST) -> Iterator[ast.Call]:
    """Leaves out those in a try, which may be there to show the error."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.Try):
            yield from calls(child)
    if isinstance(node, ast.Call):
        yield node


def rehearse(function: Callable[..., object], positional: int, keywords: List[str]) -> None:
    """Calls an empty function with the same signature, so that a TypeError is in Python's own words."""
    parameters = [
        p.replace(annotation=p.empty, default=p.empty if p.default is p.empty else None)
        for p in inspect.signature(function, follow_wrapped=False).parameters.values()
    ]
    name = function.__name__ if function.__name__.isidentifier() else "function"
    made: Dict[str, Callable[..., object]] = {}
    exec(f"def {name}{inspect.Signature(parameters)}: pass", {}, made)
    made[name].__qualname__ = function.__qualname__
    made[name](*[None] * positional, **dict.fromkeys(keywords))


class Calls:
    """Checks an example's calls of the skill's own code, once its imports have run."""

    def __init__(self, text: str, scope: Dict[str, object], root: str) -> None:
        self.written = text.splitlines()
        self.lines = text.splitlines()
        self.tree = ast.Module(example(self.lines), [])
        self.scope = scope
        self.root = os.path.realpath(root) + os.sep
        bound = list(bound_names(self.tree))
        unread = " ".join(line for line, kept in zip(self.written, self.lines) if not kept)
        self.bound = set(bound)
        self.patched = {
            n.attr for n in ast.walk(self.tree) if isinstance(n, ast.Attribute) and not isinstance(n.ctx, ast.Load)
        }
        self.rebound = {name for name in self.bound if bound.count(name) > 1} | set(re.findall(r"\w+", unread))
        self.imported = {
            (alias.asname or alias.name).split(".")[0] for alias in ast.walk(self.tree) if isinstance(alias, ast.alias)
        }
        self.instances = {
            node.targets[0].id: self.find(node.value.func)
            for node in self.tree.body
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
            if isinstance(node.value, ast.Call) and node.targets[0].id not in self.rebound
        }

    def find(self, node: ast.expr) -> object:
        if isinstance(node, ast.Name) and node.id not in self.rebound:
            return self.scope.get(node.id) if node.id in self.imported or node.id not in self.bound else None
        if isinstance(node, ast.Attribute) and node.attr not in self.patched:
            owner = self.find(node.value)
            return vars(owner).get(node.attr) if inspect.ismodule(owner) else None
        return None

    def is_own(self, thing: object) -> bool:
        file = getattr(sys.modules.get(getattr(thing, "__module__", "")), "__file__", None) or os.sep
        return os.path.realpath(file).startswith(self.root) and "site-packages" not in file

    def callee(self, node: ast.expr) -> Optional[Tuple[Callable[..., object], int]]:
        """Returns the function that a call reaches, and how many arguments Python adds."""
        owner = self.find(node)
        method = "__init__"
        if inspect.isfunction(owner):
            return (owner, 0) if self.is_own(owner) else None
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in self.instances:
            owner = None if node.attr in self.patched else self.instances[node.value.id]
            method = node.attr
        if type(owner) is not type or not self.is_own(owner) or getattr(owner, "__new__") is not object.__new__:
            return None
        function = inspect.getattr_static(owner, method, None)
        return (function, 1) if inspect.isfunction(function) else None

    def is_whole(self, call: ast.Call) -> bool:
        span = slice(call.lineno - 1, call.end_lineno)
        around = "\n".join(self.written[max(call.lineno - 2, 0):call.end_lineno])
        return not (
            self.written[span] != self.lines[span]
            or re.search(r"(?:^|[(,=#])\s*(?:\.\.\.|\u2026)", "\n".join(self.written[span]), re.M)
            or re.search(r"(?i)#\W*(?:wrong|bad|incorrect|don't|old|before)\b|TypeError|\u274c", around)
            or any(isinstance(arg, ast.Starred) for arg in call.args)
            or any(keyword.arg is None for keyword in call.keywords)
        )

    def check(self) -> None:
        for call in calls(self.tree):
            found = self.callee(call.func)
            if found and self.is_whole(call):
                rehearse(found[0], found[1] + len(call.args), [keyword.arg or "" for keyword in call.keywords])


def main(first: str, second: str, root: str = "") -> None:
    scope: Dict[str, object] = {"__name__": "loaded"}
    if first == "--text":
        file = "<string>"
        body = example(second.splitlines())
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
    if root:
        Calls(second, scope, root).check()


main(*sys.argv[1:])
