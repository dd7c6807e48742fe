"""A Jinja environment that does, when it compiles a template, the work that would be the same for every reader."""

from collections.abc import Iterator, MutableMapping
from typing import Any

import jinja2
import markupsafe
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream

# Their answers depend on nothing but their one argument, in an environment that serves one language.
_FIXED = ("_", "static")
_CALL_WITH_A_TEXT = ["name", "lparen", "string", "rparen"]


def escape(value: object) -> str:
    """For what goes straight into the page. Most texts need no change, and making `Markup` of them is the dear part."""
    if type(value) is str:
        if not ("&" in value or "<" in value or ">" in value or '"' in value or "'" in value):
            return value
    elif type(value) is markupsafe.Markup:
        return value
    return markupsafe.escape(value)


class _FixedAnswers(Extension):
    """Puts its answer in place of a call such as `_("Names")`, and Jinja then joins that to the text around it."""

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        tokens, place = list(stream), 0
        while place < len(tokens):
            token, call = tokens[place], tokens[place : place + len(_CALL_WITH_A_TEXT)]
            is_global = token.value in _FIXED and tokens[place - 1].type not in ("dot", "pipe")
            if is_global and [each.type for each in call] == _CALL_WITH_A_TEXT:
                yield from self._answer(token, call[2].value)
                place += len(call)
            else:
                yield token
                place += 1

    def _answer(self, function: Token, argument: str) -> Iterator[Token]:
        answer = self.environment.globals[function.value](argument)  # type: ignore[operator]
        safe = [("pipe", "|"), ("name", "safe")] if isinstance(answer, markupsafe.Markup) else []
        for kind, value in (("lparen", "("), ("string", str(answer)), *safe, ("rparen", ")")):
            yield Token(function.lineno, kind, value)


class Environment(jinja2.Environment):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.add_extension(_FixedAnswers)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain dictionary, which is quicker to copy into each part of a page than Jinja's chain of them."""
        return {**self.globals, **(d or {})}

    def _generate(self, *arguments: Any, **options: Any) -> str:
        """Jinja's hook for the Python that a template becomes. That calls `escape` on each value that it puts out."""
        return f"{super()._generate(*arguments, **options)}\nfrom {__name__} import escape"
