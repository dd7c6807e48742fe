"""A Jinja environment that does, when it compiles a template, the work that would be the same for every reader."""

from collections.abc import Iterator, MutableMapping
from typing import Any

import jinja2
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream
from markupsafe import escape

# Their answers depend on nothing but their one argument, in an environment that serves one language.
_FIXED = ("_", "static")
_ONLY_A_CALL = ["variable_begin", "name", "lparen", "string", "rparen", "variable_end"]


class _FixedAnswers(Extension):
    """Puts the answer in place of `{{ _("Names") }}` and the like, as plain text of the template."""

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        tokens, place = list(stream), 0
        while place < len(tokens):
            call = tokens[place : place + len(_ONLY_A_CALL)]
            # A text with a gap in it can fail, and must do so only if it is reached.
            if [each.type for each in call] == _ONLY_A_CALL and call[1].value in _FIXED and "%" not in call[3].value:
                answer = self.environment.globals[call[1].value](call[3].value)  # type: ignore[operator]
                yield Token(call[0].lineno, "data", str(escape(answer)))
                place += len(call)
            else:
                yield tokens[place]
                place += 1


class Environment(jinja2.Environment):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.add_extension(_FixedAnswers)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain dictionary, which is quicker to copy into each part of a page than Jinja's chain of them."""
        return {**self.globals, **(d or {})}
