"""Build the memorial's own texts. They are read for names together, as one holder, and every protected name applies."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from archive.matching.mentions.verdicts import Passage
from archive.models import ArchiveSettings, PageDependency, PageVersion, PublicPage, State, WithheldSetting
from archive.models.mentions import SITE
from archive.models.pages import VersionState
from archive.public.build.mentions.reader import NameReader
from archive.public.build.mentions.text_index import Reading, store_readings
from archive.public.page_documents import LINES, SETTING, PageDocument, PageText
from archive.values.pages import PageKind, slug_of
from archive.values.text_versions import IN_MARKDOWN, SETTING_TEXTS
from archive.values.words import markdown
from archive.values.words.text import WITHHELD_TEXT

from .targets import Targets
from .text_versions import versioned_texts

PAGE = "page"  # The part of a passage of a page. Its source is the page's id.


@dataclass(slots=True)
class BuiltPages:
    documents: list[PageDocument] = field(default_factory=list)
    withheld: dict[str, str] = field(default_factory=dict)  # The settings that readers are given other words for.
    reading: Reading = field(default_factory=Reading)
    depends_on: set[str] = field(default_factory=set)


def shown_versions() -> list[PageVersion]:
    accepted = PageVersion.objects.filter(state=VersionState.ACCEPTED, page__state=State.PUBLISHED)
    return list(accepted.select_related("page").order_by("page_id"))


def _passage(text: str, version: PageVersion) -> Passage:
    return Passage(text, "", PAGE, version.page_id)


def _as_read(written: Passage) -> list[Passage]:
    """The paragraphs and captions that read otherwise than they are written. Marks can stand inside a name."""
    tokens = markdown.parse(written.text)
    captions = (str(each.attrs["title"]) for each in markdown.captioned(tokens))
    texts = (*map(markdown.plain, markdown.blocks_of(tokens)), *captions)
    return [Passage(text, written.field, written.part, written.source) for text in texts if text not in written.text]


def _read(lines: Iterable[Passage], prose: Sequence[Passage]) -> Reading:
    unmarked = {each: written for written in prose for each in _as_read(written)}
    passages = [each for each in dict.fromkeys([*lines, *prose, *unmarked]) if each.text]
    reading = NameReader([SITE], (each.text for each in passages)).settings(passages)
    for passage in unmarked.keys() & reading.verdicts.keys():
        # A name that is whole in the written text is withheld there, and asked about there.
        written = unmarked[passage]
        seen = {written.text[each.start : each.end] for each in reading.verdicts.get(written, ())}
        reading.verdicts[passage] = [e for e in reading.verdicts[passage] if passage.text[e.start : e.end] not in seen]
    return reading


def _html(written: Passage, reading: Reading, targets: Targets) -> str:
    tokens, before = markdown.parse(reading.shown(written)), markdown.blocks_of(markdown.parse(written.text))
    hidden = [each for each in _as_read(written) if reading.shown(each) != each.text]
    if hidden:
        captions = {each.attrs["title"] for each in markdown.captioned(markdown.parse(written.text))}
        for picture in markdown.captioned(tokens):
            if picture.attrs["title"] not in captions - {each.text for each in hidden}:
                picture.attrs["title"] = ""
        # Such a paragraph is given without its marks, and other names in it may have been withheld already.
        shown = [markdown.plain(each) for each in before]
        for block in markdown.blocks_of(tokens):
            text = markdown.plain(block)
            if same := next((each for each in hidden if each.text == text), None):
                markdown.set_plain(block, reading.shown(same))
            elif text not in shown:
                markdown.set_plain(block, "")
    return markdown.html_of(tokens, targets.link, targets.image)


def build_pages(versions: Sequence[PageVersion]) -> BuiltPages:
    """With the settings. For a preview, one of the versions may be one that is not saved."""
    settings, defaults = ArchiveSettings.load(), ArchiveSettings()
    languages = settings.languages.split(", ")
    own = {
        k: Passage(text, k, "setting") for k in SETTING_TEXTS if (text := getattr(settings, k)) != getattr(defaults, k)
    }
    texts = [(each, words) for each in versions for words in each.content.texts.values()]
    lines = [_passage(text, each) for each, words in texts for text in (words.title, words.where)]
    lines += [_passage(each.content.address, each) for each in versions]
    prose = [*(own[key] for key in IN_MARKDOWN if key in own), *(_passage(words.body, each) for each, words in texts)]
    versioned = versioned_texts(settings)
    lines += [passage for each in versioned.values() for passage in (each.original, *each.versions.values())]
    prose += [passage for key in IN_MARKDOWN if key in versioned for passage in versioned[key].versions.values()]
    built = BuiltPages(reading=(reading := _read([*own.values(), *lines], prose)))
    built.withheld = {key: text for key, each in own.items() if (text := reading.shown(each)) != each.text}
    if built.withheld.get("name") == "":
        built.withheld["name"] = WITHHELD_TEXT
    slugs: dict[str, str] = {}
    for each in sorted((e for e in versions if e.page.kind == PageKind.PAGE), key=lambda version: version.pk or 0):
        address = each.content.address
        slug = slug_of(address) if reading.shown(_passage(address, each)) == address else ""
        slugs[each.page_id] = slug if slug and slug not in slugs.values() else each.page_id
    targets = Targets((each.text for each in prose), set(slugs.values()))
    allowed = {key: found for key, each in versioned.items() if (found := each.allowed(reading))}
    for key in (each for each in IN_MARKDOWN if each in own):
        targets.discreet = False
        written = {languages[0]: own[key]} | allowed.pop(key, {})
        html = {code: PageText(html=_html(each, reading, targets)) for code, each in written.items()}
        built.documents.append(PageDocument(key, SETTING, html, for_search_engines=not targets.discreet))
    if short := {key: {code: reading.shown(each) for code, each in found.items()} for key, found in allowed.items()}:
        built.documents.append(PageDocument(LINES, SETTING, {}, lines=short))
    built.documents += (_document(each, slugs.get(each.page_id, ""), languages, reading, targets) for each in versions)
    built.depends_on = targets.ids
    return built


def _document(
    version: PageVersion, slug: str, languages: list[str], reading: Reading, targets: Targets
) -> PageDocument:
    targets.discreet, targets.pictures_met = False, []
    written, page = version.content.texts, version.page
    texts = {
        code: PageText(
            reading.shown(_passage(written[code].title, version)) or WITHHELD_TEXT,
            _html(_passage(written[code].body, version), reading, targets),
            reading.shown(_passage(written[code].where, version)),
        )
        for code in sorted(
            written, key=lambda code: (languages.index(code) if code in languages else len(languages), code)
        )
    }
    return PageDocument(
        page.id,
        page.kind,
        texts,
        slug,
        page.menu,
        tuple(dict.fromkeys(targets.pictures_met)),
        not targets.discreet,
        version.starts_at,
        version.ends_at,
        version.zone,
        page.past,
        version.pk or 0,
        version.reviewed_at,
    )


def rebuild_pages() -> bool:
    """Returns whether readers are given anything else than before."""
    built = build_pages(shown_versions())
    store_readings(SITE, [SITE], {SITE: built.reading})
    if built.depends_on != set(PageDependency.objects.values_list("id", flat=True)):
        PageDependency.objects.all().delete()
        PageDependency.objects.bulk_create(map(PageDependency, sorted(built.depends_on)))
    changed = False
    for model, columns, wanted in (
        (WithheldSetting, ("key", "text"), built.withheld),
        (PublicPage, ("id", "document"), {each.id: each.encode() for each in built.documents}),
    ):
        if wanted != dict(model.objects.values_list(*columns)):
            model.objects.all().delete()
            model.objects.bulk_create(model(*row) for row in wanted.items())  # type: ignore[misc]
            changed = True
    return changed
