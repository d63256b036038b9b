"""Finds the command line that a script takes, as lang.CLI has it. Runs none of the script.

It follows the script's statements from the top, and stops at the call that parses the command line.
A parser that is handed to code which cannot be followed is no longer fully known.
"""
from __future__ import annotations

import _ast as ast

MAX_STEPS = 3000
MAX_DEPTH = 6
UNBOUNDED = -1
ARITIES = {None: (1, 1), "?": (0, 1), "*": (0, UNBOUNDED), "+": (1, UNBOUNDED)}
SWITCHES = {"store_true", "store_false", "store_const", "append_const", "count", "help", "version"}
TYPES = {
    "int": "integer", "float": "number", "click.INT": "integer", "click.FLOAT": "number",
    "pathlib.Path": "path", "click.Path": "path", "click.File": "path", "argparse.FileType": "path",
}
HARMLESS_METHODS = {"set_defaults", "print_help", "print_usage", "format_help", "format_usage", "error", "exit"}
HARMLESS_DECORATORS = {"click.pass_context", "click.pass_obj"}
# With one of these, click or typer reads the command line in a way of the script's own.
CLICK_CUSTOMS = {"cls", "chain", "context_settings", "add_help_option", "callback"}

# UNKNOWN is any value that cannot be told, and ARGUMENTS is sys.argv[1:].
UNKNOWN = object()
ARGUMENTS = object()


class CannotTell(Exception):
    pass


class Parsed(Exception):
    def __init__(self, command: Command, strict: bool = True) -> None:
        self.command = command
        self.strict = strict


class Named:
    """Something imported or built in, by its dotted name. If it has been called, it has the call's arguments."""

    def __init__(self, name: str, args: list[object] | None = None, options: dict[str, object] | None = None) -> None:
        self.name = name
        self.args = args or []
        self.options = options or {}


def dotted(value: object) -> str:
    return value.name if isinstance(value, Named) else ""


def texts(value: object) -> list[str]:
    """The items of a collection, if all are known to be strings."""
    items = list(value) if isinstance(value, (list, dict)) else []
    return items if all(isinstance(item, str) for item in items) else []


class Parameter:
    def __init__(self, names: list[str], arity: tuple[int, int], kind: object = None) -> None:
        self.names = names
        self.min, self.max = arity
        self.type = TYPES.get(dotted(kind), "")
        self.choices: list[str] = []
        self.required = False
        self.ends = False
        self.greedy = False
        self.takes_all = False

    def describe(self, lenient: bool) -> dict[str, object]:
        facts = {**self.__dict__, "required": self.required and not lenient}
        return {key: value for key, value in facts.items() if value}


def switch(*names: str, ends: bool = False) -> Parameter:
    parameter = Parameter(list(names), (0, 0))
    parameter.ends = ends
    return parameter


class Command:
    """A parser of argparse, a command of click, or an application of typer."""

    def __init__(self, library: str, branch: object) -> None:
        self.library = library
        # What is added in the branch that made the command is always added.
        self.branch = branch
        self.names: list[str] = []
        self.options: list[Parameter] = []
        self.positionals: list[Parameter] = []
        self.subcommands: list[Command] = []
        self.one_of: list[Group] = []
        self.known = True
        self.all_subcommands = True
        self.needs_subcommand = False
        self.abbreviates = False
        self.is_group = False

    def add(self, parameter: Parameter, branch: object) -> None:
        always = branch is self.branch
        if not parameter.names[0].startswith("-"):
            self.known = self.known and always and not self.is_group
            self.positionals.append(parameter)
            return
        if any(name in other.names for other in self.options for name in parameter.names):
            self.known = False
        parameter.required = parameter.required and always
        self.options.append(parameter)

    def describe(self, strict: bool, lenient: bool) -> dict[str, object]:
        """lenient is set if the script may not parse a command line that lacks something."""
        if not self.known:
            return {"names": self.names}
        subcommands = [sub.describe(strict, lenient) for sub in self.subcommands]
        facts = {
            "names": self.names,
            "options": [option.describe(lenient) for option in self.options],
            "positionals": [] if lenient else [positional.describe(False) for positional in self.positionals],
            "subcommands": [] if lenient and self.positionals else subcommands,
            "all_options": strict and not (self.is_group and (not subcommands or lenient and self.positionals)),
            "all_positionals": strict and not self.is_group and not (lenient and self.positionals),
            "all_subcommands": self.is_group and self.all_subcommands,
            "needs_subcommand": self.needs_subcommand and not lenient,
            "needs_one_of": [group.names for group in self.one_of if group.is_sure() and not lenient],
            "abbreviates": self.abbreviates,
        }
        return {key: value for key, value in facts.items() if value}


class Group:
    """Options of which a parser requires one."""

    def __init__(self, command: Command) -> None:
        self.command = command
        self.names: list[str] = []

    def is_sure(self) -> bool:
        return bool(self.names) and all(name.startswith("-") for name in self.names)


class Subparsers:
    def __init__(self, command: Command) -> None:
        self.command = command


def arity_of(nargs: object) -> tuple[int, int] | None:
    if isinstance(nargs, int):
        return (nargs, nargs)
    return ARITIES.get(nargs) if nargs is None or isinstance(nargs, str) else None


def new_parser(options: dict[str, object], branch: object) -> Command:
    parser = Command("argparse", branch)
    parser.abbreviates = options.get("allow_abbrev") is not False
    parser.known = not options.keys() & {"prefix_chars", "fromfile_prefix_chars", "exit_on_error", "**"}
    if options.get("add_help") is not False:
        parser.options.append(switch("-h", "--help", ends=True))
    parents = options.get("parents", [])
    for parent in parents if isinstance(parents, list) else [UNKNOWN]:
        if isinstance(parent, Command) and parent.known and not parent.is_group:
            for parameter in parent.options + parent.positionals:
                parser.add(parameter, branch)
        else:
            parser.known = False
    return parser


def argparse_parameter(names: list[str], options: dict[str, object]) -> Parameter | None:
    action = options.get("action", "store")
    arity = arity_of(options.get("nargs"))
    if not names or "**" in options or arity is None:
        return None
    if dotted(action) == "argparse.BooleanOptionalAction":
        parameter = switch(*names, *["--no-" + name[2:] for name in names if name.startswith("--")])
    elif not isinstance(action, str):  # a class, which may take any number of values, or exit
        parameter = Parameter(names, (0, UNBOUNDED))
        parameter.ends = True
    elif action in SWITCHES:
        parameter = switch(*names, ends=action in ("help", "version"))
    else:
        parameter = Parameter(names, arity, options.get("type"))
        parameter.takes_all = parameter.max == UNBOUNDED
        if "type" not in options or dotted(options["type"]) == "str":
            parameter.choices = texts(options.get("choices"))
        elif parameter.type == "integer" and isinstance(choices := options.get("choices"), list):
            parameter.choices = texts([str(choice) if type(choice) is int else UNKNOWN for choice in choices])
    parameter.required = options.get("required") is True
    return parameter


def click_parameter(call: Named) -> Parameter | None:
    if call.name == "click.version_option":
        return switch(*(texts(call.args[1:]) or ["--version"]), ends=True)
    names = texts(call.args)
    options = call.options
    kind = options.get("type")
    nargs = options.get("nargs", 1)
    if not names or not isinstance(nargs, int) or isinstance(kind, list) or options.keys() & {"cls", "**"}:
        return None
    supplied = bool(options.keys() & {"default", "envvar", "prompt"})
    if call.name == "click.argument":
        required = options.get("required", nargs > 0) is True and not supplied
        parameter = Parameter(names, (abs(nargs) if required else 0, nargs), kind)
    elif call.name == "click.option":
        flags = [flag.strip() for name in names for flag in name.split("/") if flag.strip().startswith("-")]
        if not flags:
            return None
        parameter = Parameter(flags, (nargs, nargs), kind)
        if options.get("is_flag") is True or options.get("count") is True or "/" in "".join(names):
            parameter = switch(*flags)
        elif options.keys() & {"is_flag", "count", "flag_value", "prompt_required"}:
            parameter.min = 0
        parameter.required = options.get("required") is True and not supplied
        parameter.ends = "is_eager" in options
        parameter.greedy = True
    else:
        return None
    if isinstance(kind, Named) and kind.name == "click.Choice" and len(kind.args) == 1 and not kind.options:
        parameter.choices = texts(kind.args[0])
    return parameter


def typer_parameter(name: str, kind: object, default: object, info: Named | None) -> Parameter | None:
    """default is ... if there is none, and info is the call of typer.Option or typer.Argument."""
    options = info.options if info else {}
    is_custom = options.keys() & {"parser", "click_type", "**"}
    if not isinstance(kind, Named) or default is UNKNOWN and not info or is_custom:
        return None
    plain = kind.name in ("str", "int", "float", "bool", "pathlib.Path")
    required = default is ... and not options.keys() & {"envvar", "prompt", "default_factory"}
    if info.name == "typer.Argument" if info else default is ...:
        return Parameter([name], (int(required), 1 if plain else UNBOUNDED), kind)
    if info and info.args and not texts(info.args):
        return None
    flags = [flag.strip() for text in (texts(info.args) if info else []) for flag in text.split("/") if flag.strip()]
    usual = name.lower().replace("_", "-")
    if not any(flag.startswith("--") for flag in flags):
        flags += ["--" + usual, "--no-" + usual] if kind.name == "bool" else ["--" + usual]
    if kind.name == "bool" or "count" in options:
        parameter = switch(*flags)
    else:
        parameter = Parameter(flags, (1, 1) if plain else (0, UNBOUNDED), kind)
    parameter.required = required
    parameter.ends = "callback" in options
    parameter.greedy = True
    return parameter


def command_names(call: Named, function: str) -> list[str]:
    """The names that some version of click gives a command; none if they cannot be told."""
    given = call.args[0] if call.args else call.options.get("name")
    if given is not None:
        return texts([given])
    name = function.lower().replace("_", "-")
    stem, _, suffix = name.rpartition("-")
    return [name, stem] if suffix in ("command", "cmd", "group", "grp") else [name]


class Frame:
    """The names of a function or of the module."""

    def __init__(self, outer: Frame | None = None) -> None:
        self.outer = outer
        self.values: dict[str, object] = {}
        self.results: list[object] = []

    def holder(self, name: str) -> Frame:
        return self if name in self.values or not self.outer else self.outer.holder(name)


class Function:
    def __init__(self, node: ast.FunctionDef | ast.AsyncFunctionDef, frame: Frame) -> None:
        self.node = node
        self.frame = frame


class Walk:
    """Follows a script until it raises Parsed or CannotTell, or the script ends."""

    def __init__(self) -> None:
        self.steps = 0
        self.depth = 0
        # branch is replaced by a new object wherever what follows may not happen.
        self.branch = object()
        self.commands: list[Command] = []
        self.counts_arguments = False
        # The calls of add_argument that were followed.
        self.additions: set[ast.Call] = set()

    def forget(self, value: object) -> None:
        """Notes that code which is not followed has a value."""
        if value is ARGUMENTS or dotted(value) == "sys.argv":
            raise CannotTell
        if isinstance(value, Command):
            value.known = False
        elif isinstance(value, Group):
            value.command.known = False
        elif isinstance(value, Subparsers):
            value.command.all_subcommands = False
        elif isinstance(value, (list, dict)):
            for item in value.values() if isinstance(value, dict) else value:
                self.forget(item)

    def block(self, body: list[ast.stmt], frame: Frame) -> bool:
        """Reports whether the block always returns."""
        for node in body:
            self.steps += 1
            if self.steps > MAX_STEPS:
                raise CannotTell
            if isinstance(node, ast.Return):
                frame.results.append(self.value(node.value, frame))
                return True
            if getattr(self, "do_" + type(node).__name__, self.do_other)(node, frame):
                return True
        return False

    def maybe(self, body: list[ast.stmt], frame: Frame) -> None:
        """Follows a block that may not run."""
        branch = self.branch
        values = dict(frame.values)
        results = len(frame.results)
        self.branch = object()
        self.block(body, frame)
        if len(frame.results) == results and not (body and isinstance(body[-1], (ast.Continue, ast.Break))):
            self.branch = branch
        for name, before in values.items():
            if frame.values[name] is not before:
                frame.values[name] = self.either(before, frame.values[name])

    def either(self, *values: object) -> object:
        if all(value is None or value is ARGUMENTS for value in values) and ARGUMENTS in values:
            return ARGUMENTS
        self.forget(list(values))
        return UNKNOWN

    def do_other(self, node: ast.stmt, frame: Frame) -> None:
        self.opaque(node, frame)
        for holder in [node, *getattr(node, "cases", [])]:
            if hasattr(holder, "body"):
                self.maybe(holder.body, frame)

    def do_Expr(self, node: ast.Expr, frame: Frame) -> None:
        self.value(node.value, frame)

    def do_Import(self, node: ast.Import, frame: Frame) -> None:
        for alias in node.names:
            frame.values[alias.asname or alias.name] = Named(alias.name.replace("rich_click", "click"))

    def do_ImportFrom(self, node: ast.ImportFrom, frame: Frame) -> None:
        for alias in node.names:
            frame.values[alias.asname or alias.name] = Named("%s.%s" % (node.module, alias.name))

    def do_Global(self, node: ast.Global, frame: Frame) -> None:
        for name in node.names:
            self.assign_name(name, UNKNOWN, frame.holder(name))

    def do_ClassDef(self, node: ast.ClassDef, frame: Frame) -> None:
        # Its methods or its decorators may add to a parser that exists.
        self.forget([command for command in self.commands if command.library == "argparse" or node.decorator_list])
        frame.values[node.name] = UNKNOWN

    def do_Assign(self, node: ast.Assign | ast.AnnAssign, frame: Frame) -> None:
        is_table = isinstance(node.value, (ast.Dict, ast.List)) and not frame.outer and not self.commands
        value = node.value if is_table else self.value(node.value, frame)  # most tables are never needed
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            self.assign(target, value, frame)

    do_AnnAssign = do_Assign

    def do_AugAssign(self, node: ast.AugAssign, frame: Frame) -> None:
        self.opaque(node, frame)
        self.assign(node.target, UNKNOWN, frame)

    def assign_name(self, name: str, value: object, frame: Frame) -> None:
        self.forget(frame.values.get(name))
        frame.values[name] = value

    def assign(self, target: ast.expr, value: object, frame: Frame) -> None:
        if isinstance(target, ast.Name):
            frame.values[target.id] = value
        elif isinstance(target, ast.Tuple) and isinstance(value, list) and len(value) == len(target.elts):
            for part, item in zip(target.elts, value):
                self.assign(part, item, frame)
        elif isinstance(target, (ast.Attribute, ast.Subscript)):
            owner = self.value(target.value, frame)
            if isinstance(owner, Subparsers) and getattr(target, "attr", "") == "required":
                owner.command.needs_subcommand = value is True
                return
            self.forget([owner, value, self.value(target, frame)])
            self.change(target.value, frame)
        else:
            self.forget(value)
            for part in getattr(target, "elts", []):
                self.assign(part, UNKNOWN, frame)

    def change(self, node: ast.expr, frame: Frame) -> None:
        """Notes that a collection is changed in place."""
        if isinstance(node, ast.Name) and isinstance(self.value(node, frame), (list, dict)):
            self.assign_name(node.id, UNKNOWN, frame.holder(node.id))

    def do_If(self, node: ast.If, frame: Frame) -> bool:
        test = self.value(node.test, frame)
        if test is None or isinstance(test, bool):
            return self.block(node.body if test else node.orelse, frame)
        self.forget(test)
        self.maybe(node.body, frame)
        self.maybe(node.orelse, frame)
        return False

    def do_For(self, node: ast.For, frame: Frame) -> None:
        items = self.value(node.iter, frame)
        if isinstance(items, (list, dict)):
            for item in items:
                self.assign(node.target, item, frame)
                self.block(node.body, frame)
            return
        self.forget(items)
        self.assign(node.target, UNKNOWN, frame)
        self.maybe(node.body, frame)

    def do_Try(self, node: ast.Try, frame: Frame) -> bool:
        try:
            return self.block(node.body + node.orelse + node.finalbody, frame)
        except Parsed:
            if any(catches_exit(handler.type) for handler in node.handlers):
                raise CannotTell from None  # the script outlives a refusal
            raise

    def do_FunctionDef(self, node: ast.FunctionDef, frame: Frame) -> None:
        function = Function(node, frame)
        frame.values[node.name] = function
        if not node.decorator_list:
            return
        calls = [self.value(decorator, frame) for decorator in node.decorator_list]
        maker = calls[0]
        if isinstance(maker, Named) and maker.name in ("click.command", "click.group"):
            frame.values[node.name] = self.click_command(maker, calls[1:], node.name)
        elif isinstance(maker, Named) and maker.name in ("typer.command", "typer.callback"):
            self.typer_command(maker, function, plain=len(calls) == 1)
        elif not all(dotted(call).startswith(("functools.", "contextlib.")) for call in calls):
            # The decorator may enter the function in a parser, or in a table of choices.
            self.forget(self.commands)
            tables = [name for name, value in frame.values.items() if isinstance(value, (dict, ast.Dict))]
            frame.values.update(dict.fromkeys([node.name, *tables], UNKNOWN))

    def do_AsyncFunctionDef(self, node: ast.AsyncFunctionDef, frame: Frame) -> None:
        """A call of it is taken to run it, as in asyncio.run(main())."""
        if node.decorator_list:  # which may enter it in a parser
            self.forget(self.commands)
        frame.values[node.name] = UNKNOWN if node.decorator_list else Function(node, frame)

    def new_command(self, library: str, options: dict[str, object]) -> Command:
        command = Command(library, self.branch)
        command.known = not options.keys() & (CLICK_CUSTOMS | {"**"})
        command.options.append(switch("--help", ends=True))
        self.commands.append(command)
        return command

    def enter(self, command: Command, group: object, names: list[str]) -> None:
        command.names = names
        if isinstance(group, Command):
            group.subcommands.append(command)
            group.all_subcommands = group.all_subcommands and bool(names)

    def add(self, command: Command, parameter: Parameter | None) -> None:
        if parameter:
            command.add(parameter, self.branch)
        else:
            command.known = False

    def click_command(self, maker: Named, calls: list[object], function: str) -> Command:
        command = self.new_command("click", maker.options)
        for call in calls:
            if dotted(call) not in HARMLESS_DECORATORS:
                self.add(command, click_parameter(call) if isinstance(call, Named) else None)
        command.is_group = maker.name == "click.group"
        self.enter(command, maker.options.get("of"), command_names(maker, function))
        return command

    def typer_command(self, maker: Named, function: Function, plain: bool) -> Command:
        app = maker.options.get("of")
        if maker.name == "typer.callback" and isinstance(app, Command):
            command = app
            command.library = "typer with a callback"
        else:
            command = self.new_command("typer", maker.options)
            self.enter(command, app, command_names(maker, function.node.name))
        command.known = command.known and plain and not maker.options.keys() & CLICK_CUSTOMS
        for argument, default in parameters_of(function.node):
            kind, info = self.annotated(argument.annotation, function.frame)
            value = self.value(default, function.frame) if default else ...
            if isinstance(value, Named) and value.name in ("typer.Option", "typer.Argument"):
                info = Named(value.name, value.args[1:], value.options)
                value = value.args[0] if value.args else value.options.get("default", ...)
            if dotted(kind) != "typer.Context":
                self.add(command, typer_parameter(argument.arg, kind, value, info))
        return command

    def annotated(self, node: ast.AST | None, frame: Frame) -> tuple[object, Named | None]:
        """The type in an annotation, and what it says to typer."""
        if isinstance(node, ast.BinOp):  # X | None
            return self.annotated(node.left, frame)
        if not isinstance(node, ast.Subscript):
            return self.value(node, frame), None
        outer = dotted(self.value(node.value, frame)).rpartition(".")[2]
        inner = index_of(node)
        if outer == "Optional":
            return self.annotated(inner, frame)
        if outer != "Annotated" or not isinstance(inner, ast.Tuple):
            return Named(outer), None
        info = self.value(inner.elts[-1], frame)
        if isinstance(info, Named) and info.name in ("typer.Option", "typer.Argument"):
            return self.annotated(inner.elts[0], frame)[0], info
        return UNKNOWN, None

    def value(self, node: ast.AST | None, frame: Frame) -> object:
        if node is None or isinstance(node, ast.Constant):
            return getattr(node, "value", None)
        return getattr(self, "of_" + type(node).__name__, self.opaque)(node, frame)

    def opaque(self, node: ast.AST, frame: Frame) -> object:
        """Goes through the parts of an expression whose value cannot be told."""
        branch = self.branch
        self.branch = object()
        for field in node.__dict__.values():
            for part in field if isinstance(field, list) else [field]:
                if isinstance(part, (ast.expr, ast.comprehension, ast.withitem)):
                    self.forget(self.value(part, frame))
        self.branch = branch
        return UNKNOWN

    def of_Await(self, node: ast.Await, frame: Frame) -> object:
        return self.value(node.value, frame)

    def of_ListComp(self, node: ast.ListComp, frame: Frame) -> object:
        inner = Frame(frame)
        for generator in node.generators:
            self.assign(generator.target, UNKNOWN, inner)
        return self.opaque(node, inner)

    def of_Name(self, node: ast.Name, frame: Frame) -> object:
        holder = frame.holder(node.id)
        value = holder.values.get(node.id, "__main__" if node.id == "__name__" else Named(node.id))
        if isinstance(value, ast.AST):
            holder.values[node.id] = UNKNOWN  # in case the table names itself
            value = holder.values[node.id] = self.value(value, holder)
        return value

    def of_Attribute(self, node: ast.Attribute, frame: Frame) -> object:
        return self.attribute(self.value(node.value, frame), node.attr)

    def attribute(self, owner: object, name: str) -> object:
        if isinstance(owner, Named) and owner.name != "sys.argv":
            return Named(owner.name + "." + name)
        if name != "prog":
            self.forget(owner)
        return UNKNOWN

    def of_List(self, node: ast.List | ast.Tuple | ast.Set, frame: Frame) -> object:
        items: list[object] = []
        for element in node.elts:
            spread = self.value(element.value, frame) if isinstance(element, ast.Starred) else None
            if isinstance(element, ast.Starred) and not isinstance(spread, (list, dict)):
                self.forget(spread)
                return self.opaque(node, frame)
            items += spread if isinstance(spread, (list, dict)) else [self.value(element, frame)]
        return items or UNKNOWN  # an empty one is there to be filled

    of_Tuple = of_Set = of_List

    def of_Dict(self, node: ast.Dict, frame: Frame) -> object:
        keys = texts([self.value(key, frame) for key in node.keys])
        if not keys:
            return self.opaque(node, frame)
        return dict(zip(keys, [self.value(value, frame) for value in node.values]))

    def of_Subscript(self, node: ast.Subscript, frame: Frame) -> object:
        owner = self.value(node.value, frame)
        index = index_of(node)
        if dotted(owner) == "sys.argv":
            if isinstance(index, ast.Slice) and self.value(index.lower, frame) == 1 and not index.upper:
                return ARGUMENTS
            if self.value(index, frame) == 0:
                return UNKNOWN
        self.forget([owner, self.value(index, frame)])
        return UNKNOWN

    def of_Compare(self, node: ast.Compare, frame: Frame) -> object:
        left = self.value(node.left, frame)
        right = self.value(node.comparators[0], frame)
        operator = node.ops[0]
        if isinstance(operator, (ast.Is, ast.IsNot)) and right is None and (left is None or left is ARGUMENTS):
            return (left is None) == isinstance(operator, ast.Is)
        if isinstance(operator, ast.Eq) and isinstance(left, str) and isinstance(right, str):
            return left == right
        self.forget([left, right])
        return UNKNOWN

    def of_IfExp(self, node: ast.IfExp, frame: Frame) -> object:
        test = self.value(node.test, frame)
        if isinstance(test, bool):
            return self.value(node.body if test else node.orelse, frame)
        return self.opaque(node, frame)

    def of_BoolOp(self, node: ast.BoolOp, frame: Frame) -> object:
        return self.either(*[self.value(value, frame) for value in node.values])

    def of_Call(self, node: ast.Call, frame: Frame) -> object:
        is_method = isinstance(node.func, ast.Attribute)
        method = getattr(node.func, "attr", "")
        owner = self.value(getattr(node.func, "value") if is_method else node.func, frame)
        spread = self.of_List(ast.List(node.args, ast.Load()), frame) if node.args else []
        args = spread if isinstance(spread, list) else [UNKNOWN]
        options = {keyword.arg or "**": self.value(keyword.value, frame) for keyword in node.keywords}
        if isinstance(owner, Group) and method == "add_argument":
            owner.names += texts(args)[:1]
            owner = owner.command
        if isinstance(owner, Command):
            if method == "add_argument":
                self.additions.add(node)
            return self.call_command(owner, method, args, options)
        if isinstance(owner, Subparsers) and method == "add_parser":
            parser = new_parser(options, self.branch)
            aliases = options.get("aliases", [])
            self.enter(parser, owner.command, texts(args + (aliases if isinstance(aliases, list) else [UNKNOWN])))
            return parser
        if isinstance(owner, dict) and method in ("keys", "items"):
            return [list(item) if method == "items" else item[0] for item in owner.items()]
        if isinstance(owner, Function) and not is_method and isinstance(spread, list):
            return self.call_function(owner, args, options)
        if is_method and method not in ("get", "values", "index", "copy"):
            self.change(getattr(node.func, "value"), frame)
        return self.call_named(dotted(self.attribute(owner, method) if is_method else owner), args, options)

    def call_named(self, name: str, args: list[object], options: dict[str, object]) -> object:
        first = args[0] if args else None
        if name == "argparse.ArgumentParser":
            self.commands.append(new_parser(options, self.branch))
            return self.commands[-1]
        if name == "typer.Typer":
            app = self.new_command("typer", options)
            app.is_group = True
            app.names = texts([options.get("name")])
            app.options += [switch("--install-completion", ends=True), switch("--show-completion", ends=True)]
            return app
        if name == "typer.run" and isinstance(first, Function):
            raise Parsed(self.typer_command(Named("typer.command"), first, plain=True))
        if name == "len" and (first is ARGUMENTS or dotted(first) == "sys.argv"):
            self.counts_arguments = True
            return UNKNOWN
        if name in ("list", "tuple", "sorted", "set", "frozenset") and (first is ARGUMENTS or texts(first)):
            return first if first is ARGUMENTS else texts(first)
        self.forget([args, options])
        return Named(name, args, options) if name.startswith(("click.", "typer.", "argparse.")) else UNKNOWN

    def call_function(self, function: Function, args: list[object], options: dict[str, object]) -> object:
        if self.depth == MAX_DEPTH:
            raise CannotTell
        frame = Frame(function.frame)
        signature = function.node.args
        if signature.vararg or signature.kwarg:
            self.forget([args, options])
        frame.values = {extra.arg: UNKNOWN for extra in (signature.vararg, signature.kwarg) if extra}
        for i, (argument, default) in enumerate(parameters_of(function.node)):
            usual = self.value(default, function.frame) if default and "**" not in options else UNKNOWN
            frame.values[argument.arg] = args[i] if i < len(args) else options.get(argument.arg, usual)
        branch = self.branch
        self.depth += 1
        self.block(function.node.body, frame)
        self.depth -= 1
        self.branch = branch
        results = frame.results or [UNKNOWN]
        return results[0] if len(results) == 1 else self.either(*results)

    def call_command(self, command: Command, method: str, args: list[object], options: dict[str, object]) -> object:
        if command.library != "argparse":
            return self.call_click(command, method, args, options)
        if method in ("parse_args", "parse_known_args"):
            given = args[0] if args else options.get("args")
            if given is not None and given is not ARGUMENTS:
                raise CannotTell
            raise Parsed(command, strict=method == "parse_args")
        if method == "add_argument":
            self.add(command, argparse_parameter(texts(args), options))
        elif method == "add_mutually_exclusive_group" and options.get("required") is True:
            command.one_of.append(Group(command))
            return command.one_of[-1]
        elif method in ("add_argument_group", "add_mutually_exclusive_group"):
            return command
        elif method == "add_subparsers":
            command.is_group = True
            command.needs_subcommand = options.get("required") is True
            command.known = command.known and not options.keys() & {"action", "parser_class", "**"}
            return Subparsers(command)
        elif method not in HARMLESS_METHODS:
            raise CannotTell
        return UNKNOWN

    def call_click(self, command: Command, method: str, args: list[object], options: dict[str, object]) -> object:
        library = command.library.partition(" ")[0]
        if method in ("command", "group", "callback"):
            return Named(library + "." + method, args, {**options, "of": command})
        if method in ("add_command", "add_typer") and args and isinstance(args[0], Command):
            name = args[1] if len(args) > 1 else options.get("name")
            self.enter(args[0], command, args[0].names if name is None else texts([name]))
            command.known = command.known and bool(args[0].names)
            return None
        if method or args or options.keys() - {"obj", "prog_name"}:
            command.all_subcommands = False
            command.known = command.known and method in ("add_command", "add_typer") and library == "click"
            return UNKNOWN
        if command.library == "typer" and len(command.subcommands) == 1 and not command.subcommands[0].is_group:
            only = command.subcommands[0]  # which typer runs without its name
            only.options += command.options[1:]
            only.known = only.known and command.known
            raise Parsed(only)
        raise Parsed(command)


def catches_exit(kind: ast.expr | None) -> bool:
    if isinstance(kind, ast.Tuple):
        return any(map(catches_exit, kind.elts))
    return kind is None or getattr(kind, "id", "") in ("SystemExit", "BaseException")


def index_of(node: ast.Subscript) -> ast.AST:
    wrapped = type(node.slice).__name__ == "Index"  # as Python 3.8 has it
    return getattr(node.slice, "value") if wrapped else node.slice


def parameters_of(node: ast.FunctionDef | ast.AsyncFunctionDef) -> list[tuple[ast.arg, ast.expr | None]]:
    """Each named parameter, with its default."""
    positional = node.args.posonlyargs + node.args.args
    defaults: list[ast.expr | None] = [None] * (len(positional) - len(node.args.defaults))
    return list(zip(positional + node.args.kwonlyargs, [*defaults, *node.args.defaults, *node.args.kw_defaults]))


def find_parser(tree: ast.Module, source: bytes) -> dict[str, object] | None:
    walk = Walk()
    try:
        walk.block(tree.body, Frame())
    except Parsed as parsed:
        # A second call may parse what the first leaves, or stand in its place.
        parses_once = source.count(b".parse_args(") + source.count(b".parse_known_args(") <= 1
        if parses_once and source.count(b".add_argument(") <= len(walk.additions):
            return parsed.command.describe(parsed.strict, walk.counts_arguments)
    except (CannotTell, RecursionError):
        pass
    return None
