"""The example's own voice: its home page, two pages with a picture, the yearly gathering, and its places."""

import datetime
import io
import random

from PIL import Image, ImageDraw

from archive.curation.pages.versions import Gathering, add_page, add_picture, order_menu, publish_page, write_page
from archive.curation.places.links import accept_links, link_wordings
from archive.curation.places.proposals import propose_some
from archive.curation.places.settling import Stage, settle
from archive.curation.site.hidden_fields import choose_occasion
from archive.models import Claim, LinkState, PlaceLink, User
from archive.preservation.images.uploads import Picture
from archive.values.pages import PageKind, PageWords
from archive.values.types.portraits import Size

_HOME = {
    "en": PageWords(
        "They are still our neighbours",
        "On a November evening in 1994 we lost eleven of our own. Their families and friends keep these pages, so that "
        "each is remembered by name, and for more than that night.\n\n"
        '![Eleven rowan trees in berry, on a green bank above the sea](picture:{picture} "The rowan garden. Cut paper, '
        'by the pupils of the harbour school")',
    ),
    "es": PageWords(
        "Siguen siendo nuestros vecinos",
        "Una tarde de noviembre de 1994 perdimos a once de los nuestros. Sus familias y amistades cuidan estas páginas "
        "para que a cada cual se le recuerde por su nombre, y por algo más que aquella noche.\n\n"
        '![Once serbales con sus frutos, en una ladera verde sobre el mar](picture:{picture} "El jardín de los '
        'serbales. Papel recortado, por el alumnado de la escuela del puerto")',
    ),
    "ar": PageWords(
        "ما زالوا جيراننا",
        "في مساء من نوفمبر 1994 فقدنا أحد عشر من أهلنا. ترعى عائلاتهم وأصدقاؤهم هذه الصفحات، ليُذكر كلٌّ منهم باسمه، "
        "وبما هو أكثر من تلك الليلة.\n\n"
        '![إحدى عشرة شجرة مثمرة على منحدر أخضر فوق البحر](picture:{picture} "حديقة الأشجار. ورق مقصوص من عمل تلاميذ '
        'مدرسة الميناء")',
    ),
}
_STORY = """For the first years we did not speak of it much. We met on the quay each November, and went home.

Then the children who had been in the hall grew up, and had children of their own, who asked. One winter we sat down \
in the library with a shoebox of cuttings, and began to write what we knew.

## How we work

We ask each family first, and they decide what is said. Some have written a great deal, as the family of \
[Ines Valderrey](/people/{teacher}/) has. Some wish for a name and no more.

If you knew any of them, [we would be glad to hear from you](/write/)."""
_GARDEN = """The garden is behind the school, at the top of the harbour steps. It is always open.

There is a rowan for each of those we lost, and a bench that faces the sea.

## Getting there

- From the quay it is five minutes on foot, by the steps.
- The gate on School Lane is level, and wide enough for a wheelchair.
- The school asks that groups come after four o’clock on weekdays.

You are welcome to leave flowers. Please take any wrapping home, because of the wind."""
_VIGIL = {
    "en": PageWords(
        "The reading of the names", "Everyone is welcome. Afterwards there is soup in the library.", "The rowan garden"
    ),
    "es": PageWords(
        "La lectura de los nombres",
        "Todo el mundo es bienvenido. Después habrá sopa en la biblioteca.",
        "El jardín de los serbales",
    ),
    "ar": PageWords("قراءة الأسماء", "الجميع مرحَّب بهم. يُقدَّم بعدها حساء في المكتبة.", "حديقة الأشجار"),
}


def add_pages(user: User) -> None:
    teacher = Claim.objects.get(field="name", value="Ines Valderrey").victim_id
    home = add_page(user, PageKind.HOME).id
    picture = add_picture(user, home, _garden(), [])
    texts = {code: PageWords(each.title, each.body.format(picture=picture)) for code, each in _HOME.items()}
    publish_page(user, write_page(user, home, texts).pk)
    menu = []
    for title, body in (("Our story", _STORY.format(teacher=teacher)), ("The garden", _GARDEN)):
        menu.append(page := add_page(user, PageKind.PAGE).id)
        publish_page(user, write_page(user, page, {"en": PageWords(title, body)}).pk)
    order_menu(user, menu)
    today = datetime.date.today()
    evening = datetime.datetime(today.year + ((today.month, today.day) > (11, 10)), 11, 11, 18, 30)
    gathering = Gathering(evening, evening + datetime.timedelta(hours=1), "Europe/London")
    publish_page(user, write_page(user, add_page(user, PageKind.NOTICE).id, _VIGIL, gathering=gathering).pk)
    choose_occasion(user, "day")


def link_places(user: User) -> None:
    """The town is invented, so it has no coordinates and no map."""
    while propose_some():
        pass
    accept_links(user, list(PlaceLink.objects.values_list("key", flat=True)))
    town, street = (
        str(PlaceLink.objects.get(wording=each, state=LinkState.ACCEPTED).place_id)
        for each in ("Port Averil", "Quay Street, Port Averil")
    )
    link_wordings(user, list(PlaceLink.objects.filter(state=LinkState.DOUBTFUL).values_list("key", flat=True)), town)
    settle(user, Stage.PARTS, town, same=[], parts=[street], others=[])


def _garden() -> Picture:
    paper, chance = Image.new("RGB", (2432, 1200), "#e6e7df"), random.Random(1994)
    pen = ImageDraw.Draw(paper)
    pen.circle((1900, 330), 120, "#f4ecd2")
    pen.rectangle((0, 620, 2432, 1200), "#9fb3bb")
    pen.ellipse((-900, 760, 2100, 2000), "#93a583")
    pen.ellipse((300, 860, 3400, 2100), "#7c9270")
    for tree in range(11):
        x, ground, tall = 190 + tree * 205, 950 + 70 * (tree % 2) + chance.randint(-20, 20), chance.randint(330, 450)
        pen.polygon([(x - 11, ground), (x + 11, ground), (x + 4, ground - tall), (x - 4, ground - tall)], "#5d5146")
        for count, colours, size in ((26, ("#66805a", "#587350", "#a8a25f", "#c09a52"), 38), (15, ("#b4462f",), 9)):
            for _each in range(count):
                pen.circle(
                    (x + chance.gauss(0, 34), ground - tall + chance.gauss(20, 52)), size, chance.choice(colours)
                )
    sizes = {}
    for each in (Size(608, 300), Size(1216, 600)):
        paper.resize(each, Image.Resampling.BOX).save(file := io.BytesIO(), "JPEG", quality=85)
        sizes[each] = file.getvalue()
    return Picture(sizes[max(sizes)], "jpg", sizes)
