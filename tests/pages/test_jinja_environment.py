import markupsafe
import pytest

from memorial.pages.jinja_environment import Environment


def rendered(source, **given):
    asked = []

    def words(text, **values):
        asked.append(text)
        return markupsafe.Markup("<i>{}</i>").format(text) % values

    environment = Environment(autoescape=True)
    environment.globals |= {"_": words, "static": lambda path: f"/{path}?a&b"}
    template = environment.from_string(source)
    pages = {template.render(given) for _ in range(3)}
    assert len(pages) == 1
    return pages.pop(), len(asked)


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
    assert rendered('{{ _("100%% of them") }}') == ("<i>100% of them</i>", 3)
    assert rendered('{{ _("Of %(who)s", who=who) }}', who="<Ana>") == ("<i>Of &lt;Ana&gt;</i>", 3)


def test_words_within_an_expression_or_never_reached_are_as_jinja_has_them():
    assert rendered('{{ _("Of") ~ "<" }}')[0] == "<i>Of</i>&lt;"
    assert rendered('{% if nothing %}{{ _("Of %(who)s") }}{% endif %}') == ("", 0)


def test_a_fixed_address_is_still_escaped():
    assert rendered('{{ static("site.css") }}')[0] == "/site.css?a&amp;b"


def test_a_method_of_the_same_name_is_left_alone():
    assert rendered('{{ it.static("a") }}', it={"static": str.upper})[0] == "A"
