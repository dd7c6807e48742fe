import jinja2
import markupsafe
import pytest

from memorial.pages.jinja_environment import Environment

PARTS = {
    "part": "{% set text = text ~ '!' %}[{{ text }}]",
    "macros": "{% macro say(it, end='.') %}{% set text = it %}{{ text }}{{ end }}{% endmacro %}"
    "{% macro twice(it) %}{{ say(it, ',') }}{{ say(it) }}{% endmacro %}"
    "{% macro peek(it) %}{{ it }}{{ text }}{% endmacro %}"
    "{% macro down(n) %}{{ n }}{% if n %}{{ down(n - 1) }}{% endif %}{% endmacro %}",
    "importing": "{% from 'macros' import say %}{{ say(text) }}",
    "wrapping": "{% macro wrap(it) %}{{ it }}({{ caller() }}){% endmacro %}",
    "itself": "{{ n }}{% if n %}{% with n = n - 1 %}{% include 'itself' %}{% endwith %}{% endif %}",
    "frame": "<{% block inner %}{% endblock %}>",
    "framed": "{% extends 'frame' %}{% block inner %}{{ text }}{% endblock %}",
    "broken": "{% if %}",
}


def rendered(source, **given):
    asked = []

    def words(text, **values):
        answer = markupsafe.Markup("<i>{}</i>").format(text) % values
        asked.append(text)
        return answer

    environment = Environment({"_": words, "static": lambda path: f"/{path}?a&b"}, autoescape=True)
    template = environment.from_string(source)
    pages = {template.render(given) for _ in range(3)}
    assert len(pages) == 1
    return pages.pop(), len(asked)


@pytest.mark.parametrize(
    "source",
    [
        "{% include 'part' %}{{ text }}",
        "{% for text in 'a<' %}{% include 'importing' %}{% else %}{% include 'part' %}{% endfor %}",
        "{% if not text %}a{% elif text %}{% include 'part' %}{% endif %}",
        "{% include 'importing' without context %}",
        "{% autoescape false %}{{ text }}{% include 'part' %}{% endautoescape %}",
        "{% from 'macros' import say %}{% autoescape false %}{{ say(text) }}{% endautoescape %}",
        "{% from 'macros' import say, twice %}{{ twice(text) }}{{ say('a', text) }}{{ say(it=1) }}{{ text }}",
        "{% from 'macros' import say %}{{ say(text)|length }}{{ say(*'ab') }}",
        "{% from 'macros' import say as tell, twice as say %}{{ say(1) }}{{ tell(2) }}",
        "{% from 'macros' import say %}{% with say = text.strip %}{{ say('<') }}{% endwith %}",
        "{% from 'macros' import peek, down %}{{ peek(1) }}{{ down(2) }}",
        "{% from 'macros' import peek with context %}{{ peek(1) }}",
        "{% from 'wrapping' import wrap %}{% call wrap(1) %}{% include 'part' %}{% endcall %}",
        "{% with n = 2 %}{% include 'itself' %}{% endwith %}",
        "{% include 'framed' %}{% include 'missing' ignore missing %}{% include ['missing', 'part'] %}",
        "{% if not text %}{% include 'broken' %}{% include 'missing' %}{% endif %}",
        "{% extends 'frame' %}{% from 'macros' import say %}{% block inner %}{{ say(text) }}{% endblock %}",
    ],
)
def test_an_archives_own_template_means_what_it_would_to_jinja(source):
    options = {"loader": jinja2.DictLoader(PARTS), "autoescape": True}
    ours, plain = (each.from_string(source) for each in (Environment({}, **options), jinja2.Environment(**options)))
    assert ours.render(text="<b>&") == plain.render(text="<b>&")


def test_parts_and_macros_are_not_looked_up_for_each_page():
    environment = Environment({}, loader=jinja2.DictLoader(PARTS), cache_size=0)
    template = environment.from_string("{% include 'part' %}{% include 'importing' %}")
    environment.loader = None
    assert template.render(text="a") == "[a!]a."


@pytest.mark.parametrize(
    "source",
    [
        "{{ text }}",
        "{% macro say(it) %}{{ it }}{% endmacro %}{{ say(text) }}",
        "{% set kept %}{{ text }}{% endset %}{{ kept }}",
        "{% filter safe %}{{ text }}{% endfilter %}",
        '{{ nothing or text or _("Names") }}',
    ],
)
def test_a_text_is_escaped_once_wherever_it_is_put_out(source):
    assert rendered(source, text='<b>O\'Dell & "Co"')[0] == "&lt;b&gt;O&#39;Dell &amp; &#34;Co&#34;"


def test_fixed_words_are_translated_once_and_others_for_each_page():
    assert rendered('{{ _("Names") }}') == ("<i>Names</i>", 1)
    assert rendered('{{ _("100%% of them") }}') == ("<i>100% of them</i>", 1)
    assert rendered('{{ _("Of %(who)s", who=who) }}', who="<Ana>") == ("<i>Of &lt;Ana&gt;</i>", 3)


def test_words_within_an_expression_or_never_reached_are_as_jinja_has_them():
    assert rendered('{{ _("Of") ~ "<" }}')[0] == "<i>Of</i>&lt;"
    assert rendered('{% if nothing %}{{ _("Of %(who)s") }}{% endif %}') == ("", 0)


def test_a_fixed_address_is_still_escaped():
    assert rendered('{{ static("site.css") }}')[0] == "/site.css?a&amp;b"


def test_a_method_of_the_same_name_is_left_alone():
    assert rendered('{{ it.static("a") }}', it={"static": str.upper})[0] == "A"
