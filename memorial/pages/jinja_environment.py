"""A Jinja environment that does, when it compiles a template, the work that would be the same for every reader.

Including a part, calling a macro and calling a function each cost Jinja more than the few words that they give. So the
template's tree is rewritten: parts and macros are written out where they are used, and functions become filters, which
Jinja calls directly, or answers beforehand if their arguments are fixed. Whatever is unusual is left as it was.
"""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import Any

import jinja2
from jinja2 import meta, nodes

# Their meaning depends on the template or the macro in which they stand.
_SPECIAL = {"self", "caller", "varargs", "kwargs"}


class Environment(jinja2.Environment):
    def __init__(self, functions: Mapping[str, Callable[..., Any]], **options: Any) -> None:
        """Given the same fixed arguments, each of the `functions` must always give the same answer."""
        super().__init__(**options)
        self.macros: dict[str, dict[str, nodes.Macro]] = {}  # By template: those that can be written out.
        self.globals |= functions
        self.filters |= {f"{name}()": function for name, function in functions.items()}

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain dictionary, which is quicker to copy for each page than Jinja's chain of them."""
        return {**self.globals, **(d or {})}

    def compile(self, source: Any, name: Any = None, filename: Any = None, *more: Any, **named: Any) -> Any:
        tree: Any = self.parse(source, name, filename) if isinstance(source, str) else source
        tree.body = _Rewriting(self, tree, (name,)).statements(tree.body)
        return super().compile(tree.set_environment(self), name, filename, *more, **named)


def _names(body: list[nodes.Node], *uses: str) -> set[str]:
    return {each.name for each in nodes.Template(body).find_all(nodes.Name) if each.ctx in uses}


class _Rewriting:
    """Of one template. `within` names those that are being written out around it, since one may include itself."""

    def __init__(self, environment: Environment, tree: nodes.Template, within: tuple[str, ...]) -> None:
        self._environment, self._within = environment, within
        self._assigned = _names(tree.body, "store", "param") | {each.name for each in tree.find_all(nodes.Macro)}
        self._macros: dict[str, nodes.Macro] = {}
        for each in tree.body:
            if isinstance(each, nodes.FromImport) and isinstance(each.template, nodes.Const) and not each.with_context:
                if (offered := environment.macros.get(each.template.value)) is None:
                    offered = environment.macros[each.template.value] = self._macros_in(each.template)
                self._macros |= {name: offered[name] for name in (offered.keys() - self._assigned) & {*each.names}}

    def statements(self, body: list[nodes.Node]) -> list[nodes.Node]:
        made: list[nodes.Node] = []
        for node in (each for statement in body for each in self._statement(statement)):
            if isinstance(node, nodes.Output) and made and isinstance(made[-1], nodes.Output):
                made[-1].nodes += node.nodes
            else:
                made.append(node)
        return made

    def _statement(self, node: nodes.Node) -> Iterator[nodes.Node]:
        if isinstance(node, nodes.Output):
            for each in map(self._rewritten, node.nodes):
                yield self._macro_written_out(each) or nodes.Output([each], lineno=each.lineno)
        elif isinstance(node, nodes.Include):
            yield self._part_written_out(node) or node
        else:
            yield self._rewritten(node)

    def _rewritten(self, node: Any) -> Any:
        # Where escaping is turned off, a part or a macro still does its own. And `~`, worked out beforehand, forgets
        # which of its pieces were markup.
        if not isinstance(node, nodes.Node) or isinstance(node, nodes.ScopedEvalContextModifier | nodes.Concat):
            return node
        for field, value in node.iter_fields(exclude=("call",)):
            if field in ("body", "else_"):
                setattr(node, field, self.statements(value))
            else:
                setattr(node, field, [*map(self._rewritten, value)] if type(value) is list else self._rewritten(value))
        name = _called(node)
        if f"{name}()" in self._environment.filters and name not in self._assigned and isinstance(node, nodes.Call):
            return nodes.Filter(node.args[0], f"{name}()", node.args[1:], node.kwargs, None, None, lineno=node.lineno)
        return node

    def _other(self, name: nodes.Expr) -> "tuple[_Rewriting, nodes.Template] | None":
        """One that is missing or broken must fail only if it is reached."""
        if not (isinstance(name, nodes.Const) and isinstance(name.value, str)) or name.value in self._within:
            return None
        try:
            assert self._environment.loader
            tree = self._environment.parse(self._environment.loader.get_source(self._environment, name.value)[0])
        except jinja2.TemplateError:
            return None
        if tree.find(nodes.Extends) or tree.find(nodes.Block) or _names(tree.body, "load") & _SPECIAL:
            return None
        return _Rewriting(self._environment, tree, (*self._within, name.value)), tree

    def _part_written_out(self, node: nodes.Include) -> nodes.Node | None:
        if not (node.with_context and (other := self._other(node.template))):
            return None
        body = other[0].statements(other[1].body)
        if not nodes.Template(body).find(nodes.Include):
            used = _names(body, "load")
            done = other[0]._macros.keys() - used
            body = [each for each in body if not (isinstance(each, nodes.FromImport) and done >= set(each.names))]
        return nodes.Scope(body).set_lineno(node.lineno, override=True)

    def _macros_in(self, name: nodes.Expr) -> dict[str, nodes.Macro]:
        """Those that use nothing but their arguments, and so mean the same wherever they stand."""
        if not (other := self._other(name)):
            return {}
        rewriting, tree = other
        for macro in (each for each in tree.body if isinstance(each, nodes.Macro)):
            alone = nodes.Template([rewriting._rewritten(macro)]).set_environment(self._environment)
            fixed = all(isinstance(each, nodes.Const) for each in macro.defaults)
            if fixed and not alone.find(nodes.Include) and not meta.find_undeclared_variables(alone):  # type: ignore[arg-type]
                rewriting._macros[macro.name] = macro
        return rewriting._macros

    def _macro_written_out(self, call: Any) -> nodes.Node | None:
        if not (macro := self._macros.get(_called(call))) or call.kwargs:
            return None
        if not 0 <= (left_out := len(macro.args) - len(call.args)) <= len(macro.defaults):
            return None
        given = [*call.args, *macro.defaults[len(macro.defaults) - left_out :]]
        return nodes.With(macro.args, given, macro.body, lineno=call.lineno)


def _called(node: nodes.Node) -> str:
    """The name, if it is a plain call with at least one argument."""
    if isinstance(node, nodes.Call) and isinstance(node.node, nodes.Name) and node.args:
        return "" if node.dyn_args or node.dyn_kwargs else node.node.name
    return ""
