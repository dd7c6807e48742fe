"""The manual cannot drift from the product.

Each check is a function from the manual's text to a list of faults. One test finds none in the real manual, and others
break the text or the product to show that the check notices.
"""

import ast
import posixpath
import re
import runpy
from pathlib import Path

import pytest
from django.core.management import get_commands, load_command_class
from django.urls import URLResolver, get_resolver, include, path

from archive.values.fields import BUILT_IN
from archive.values.subjects import About
from archive.values.types.registry import VALUE_TYPES

ROOT = Path(__file__).parent.parent
MANUAL = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md")))
}
COMMANDS, ADDRESSES, SETTINGS, FIELDS = (
    MANUAL[f"docs/reference/{name}.md"] for name in ("commands", "addresses", "settings", "fields")
)
OPTION = r"(?<![\w-])--[a-z][a-z-]*"


def differences(documented, real, where=""):
    documented, real = set(documented), set(real)
    return [
        *(f"{where}{each} is not documented" for each in sorted(real - documented)),
        *(f"{where}{each} does not exist" for each in sorted(documented - real)),
    ]


def changed(text, old, new):
    assert old in text
    return text.replace(old, new, 1)


def prose(text):
    return re.sub(r"^ *```.*?^ *```", "", text, flags=re.M | re.S)


def sections(text):
    parts = re.split(r"^#+ (.*)\n", prose(text), flags=re.M)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def first_cells(text):
    """A table's first column says what each row is about. A mention elsewhere does not document a thing."""
    return " ".join(re.findall(r"^\| (.*?) \|", text, re.M))


# Commands


@pytest.fixture(scope="module")
def commands():
    return {
        name: set(re.findall(OPTION, load_command_class(app, name).create_parser("memorial", name).format_usage()))
        for name, app in get_commands().items()
        if app.partition(".")[0] in ("archive", "memorial")
    }


def command_faults(text, commands):
    documented = {
        heading.strip("`"): re.findall(OPTION, first_cells(body))
        for heading, body in sections(text).items()
        if re.fullmatch(r"`\w+`", heading)
    }
    faults = differences(documented, commands)
    for name in sorted(documented.keys() & commands.keys()):
        faults += differences(documented[name], commands[name], f"{name} ")
    return faults


def example_faults(text, commands):
    """Options that an example gives to one of our commands, which that command does not have."""
    examples = re.findall(r"\bmemorial (\w+)([^`#\n]*)", text.replace("\\\n", " "))
    return [
        f"{name} {option} does not exist"
        for name, rest in examples
        for option in re.findall(OPTION, rest)
        if name in commands and option not in {*commands[name], "--help"}
    ]


def test_each_command_is_documented_with_exactly_its_own_options(commands):
    assert command_faults(COMMANDS, commands) == []


@pytest.mark.parametrize(
    ("old", "new", "faults"),
    [
        # Other commands have --dry-run or --json, and --open is still mentioned in passing.
        ("| `--dry-run` |", "| Trying |", ["import_list --dry-run is not documented"]),
        ("| `--open` |", "| Opening | `--open`", ["restore --open is not documented"]),
        ("| `--example` |", "| `--example`, `--json` |", ["serve --json does not exist"]),
        ("| `--map ", "| `--mapping ", ["import_list --map is not documented"]),
        ("## `verify`", "## `audit`", ["verify is not documented", "audit does not exist"]),
    ],
)
def test_a_wrong_command_or_option_is_noticed(commands, old, new, faults):
    assert command_faults(changed(COMMANDS, old, new), commands) == faults


def test_every_example_uses_options_that_exist(commands):
    assert example_faults("\n".join(MANUAL.values()), commands) == []


def test_an_example_with_another_commands_option_is_noticed(commands):
    example = "memorial backup FILE --json \\\n    --open"
    assert example_faults(example, commands) == ["backup --open does not exist"]


# Addresses


def routes(patterns, prefix="/"):
    for each in patterns:
        route = prefix + str(each.pattern)
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, route)
        elif not route.startswith("/admin/"):
            yield re.sub(r"<[^>]+>", "*", route)


def address_faults(text, patterns):
    documented = [re.sub(r"[A-Z]+", "*", each) for each in re.findall(r"`(/[^`]*)`", first_cells(text))]
    return differences(documented, routes(patterns))


def test_the_documented_addresses_are_the_public_routes():
    assert address_faults(ADDRESSES, get_resolver().url_patterns) == []


@pytest.mark.parametrize(
    ("old", "new", "faults"),
    [
        # Many longer addresses begin with this one.
        ("| `/people/`, ", "| ", ["/people/ is not documented"]),
        ("| `/api/v1/totals/` |", "| Totals |", ["/api/v1/totals/ is not documented"]),
        ("| `/about/` |", "| `/about/`, `/candles/ID/` |", ["/candles/*/ does not exist"]),
    ],
)
def test_a_wrong_address_is_noticed(old, new, faults):
    assert address_faults(changed(ADDRESSES, old, new), get_resolver().url_patterns) == faults


def test_a_new_route_is_noticed_however_it_is_included():
    added = path("people/", include([path("<str:person_id>/candle/", lambda request: None)]))
    assert address_faults(ADDRESSES, [*get_resolver().url_patterns, added]) == ["/people/*/candle/ is not documented"]


# Settings


def looked_up(tree, readers):
    """The expressions that are looked up in the environment, directly or by one of the functions named."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and node.args:
            called = ast.unparse(node.func)
            if called.endswith(("environ.get", "getenv")) or called.rpartition(".")[2] in readers:
                yield node.args[0]
        elif (
            isinstance(node, ast.Subscript)
            and isinstance(node.ctx, ast.Load)
            and ast.unparse(node.value).endswith("environ")
        ):
            yield node.slice


def variables_read(sources):
    trees = [ast.parse(source) for source in sources if re.search("environ|getenv", source)]
    # A function that looks its own parameter up stands for the environment too.
    readers = {
        function.name
        for tree in trees
        for function in ast.walk(tree)
        if isinstance(function, ast.FunctionDef)
        and {ast.unparse(each) for each in looked_up(function, ())} & {each.arg for each in function.args.args}
    }
    return {each.value for tree in trees for each in looked_up(tree, readers) if isinstance(each, ast.Constant)}


@pytest.fixture(scope="module")
def variables():
    files = (*ROOT.glob("archive/**/*.py"), *ROOT.glob("memorial/**/*.py"))
    return variables_read(file.read_text(encoding="utf-8") for file in files)


def setting_faults(text, variables):
    return differences(re.findall(r"^#+ `([A-Z0-9_]+)`$", text, re.M), variables)


def test_the_documented_settings_are_the_variables_that_the_code_reads(variables):
    assert setting_faults(SETTINGS, variables) == []


def test_a_wrong_setting_is_noticed(variables):
    # Other sections still mention the real one.
    text = changed(SETTINGS, "### `MEMORIAL_S3_URL`", "### `MEMORIAL_BUCKET`")
    assert setting_faults(text, variables) == ["MEMORIAL_S3_URL is not documented", "MEMORIAL_BUCKET does not exist"]


def test_a_variable_is_found_however_it_is_read():
    sources = [
        "os.environ['A']; os.environ.get('B', 'no'); os.getenv('C'); os.environ['WRITTEN'] = 'no'",
        "def read(name): return os.environ.get(name)\nread('D')",
        "environment.read('E'); other.get('NO')",
    ]
    assert variables_read(sources) == set("ABCDE")


# Fields


def field_faults(text):
    faults = []
    for heading, about in (("A person", About.PERSON), ("An event", About.EVENT)):
        real = [
            f"| `{field.key}` | {field.label} | {field.type} | {'many' if field.many else 'one'} | {field.privacy} |"
            for field in BUILT_IN.of(about).values()
        ]
        faults += differences(re.findall(r"^\| `.*", sections(text)[heading], re.M), real)
    types = re.findall(r"\b(?<![A-Z])[a-z][a-z-]*", first_cells(sections(text)["Values"]))
    return faults + differences(types, VALUE_TYPES)


def test_the_field_tables_are_the_registry():
    assert field_faults(FIELDS) == []


def test_a_wrong_field_or_value_type_is_noticed():
    row = "| `ref` | Number in the list | line | many | %s |"
    text = changed(changed(FIELDS, row % "never", row % "public"), "| toll | `26`", "| tally | `26`")
    assert field_faults(text) == [
        f"{row % 'never'} is not documented",
        f"{row % 'public'} does not exist",
        "toll is not documented",
        "tally does not exist",
    ]


# Links and pictures


def links(page, text):
    """Each link or picture that stays in the project, as (path from the root, anchor)."""
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(text)):
        yield posixpath.normpath(posixpath.join(posixpath.dirname(page), name)) if name else page, anchor


def anchors(text):
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in sections(text)}


def link_faults(manual):
    faults = []
    for page, text in manual.items():
        for target, anchor in links(page, text):
            if target not in manual and not (ROOT / target).exists():
                faults.append(f"{page}: there is no {target}")
            elif anchor and anchor not in anchors(manual.get(target, "")):
                faults.append(f"{page}: there is no {target}#{anchor}")
    return faults


def unreachable(manual):
    reached, waiting = set(), ["README.md"]
    while waiting:
        if (page := waiting.pop()) in manual and page not in reached:
            reached.add(page)
            waiting += [target for target, _anchor in links(page, manual[page])]
    return sorted(manual.keys() - reached)


def picture_faults(manual, stored, made):
    shown = {target for page, text in manual.items() for target, _ in links(page, text) if target.endswith(".png")}
    return [
        *(f"bin/screenshots does not make {each}" for each in sorted((shown | stored) - made)),
        *(f"no page shows {each}" for each in sorted(made - shown)),
        *(f"{page} has a picture with no description" for page, text in manual.items() if re.search(r"!\[\s*\]", text)),
    ]


def test_every_link_leads_to_a_file_and_its_heading():
    assert link_faults(MANUAL) == []


def test_a_broken_link_anchor_or_picture_is_noticed():
    manual = {
        "README.md": "# Top\n```sh\n# Comment\n```\n",
        "docs/a.md": "[a](../README.md#top) [b](../README.md#comment) [c](#top) [d](gone.md) ![e](images/gone.png)",
    }
    assert link_faults(manual) == [
        "docs/a.md: there is no README.md#comment",
        "docs/a.md: there is no docs/a.md#top",
        "docs/a.md: there is no docs/gone.md",
        "docs/a.md: there is no docs/images/gone.png",
    ]


def test_every_page_can_be_reached_from_the_readme():
    assert unreachable(MANUAL) == []


def test_pages_that_only_lead_to_each_other_are_noticed():
    manual = {"README.md": "[a](a.md)", "a.md": "[b](b.md)", "b.md": "", "c.md": "[d](d.md)", "d.md": "[c](c.md)"}
    assert unreachable(manual) == ["c.md", "d.md"]


def test_every_picture_is_made_by_the_script_and_shown_with_a_description():
    made = {f"docs/images/{name}" for name in runpy.run_path(str(ROOT / "bin/screenshots"))["PICTURES"]}
    stored = {file.relative_to(ROOT).as_posix() for file in ROOT.glob("docs/images/*")}
    assert picture_faults(MANUAL, stored, made) == []


def test_a_stray_unused_or_undescribed_picture_is_noticed():
    manual = {"README.md": "![](made.png) ![Drawn by hand](drawn.png)"}
    assert picture_faults(manual, stored={"made.png", "old.png"}, made={"made.png", "unused.png"}) == [
        "bin/screenshots does not make drawn.png",
        "bin/screenshots does not make old.png",
        "no page shows unused.png",
        "README.md has a picture with no description",
    ]
