"""Some of the example's texts in its other languages. They are model-made."""

from archive.curation.site.text_versions import Text, set_versions
from archive.models import ArchiveSettings, Event, Tag, User


def add_versions(user: User, fire_id: str) -> None:
    settings = ArchiveSettings.load()
    for text, spanish, arabic in (
        (Text(settings, "name"), "Port Averil recuerda", "بورت أفريل تتذكّر"),
        (
            Text(settings, "support"),
            "La Sala de Escucha del Puerto abre las tardes de entre semana, encima de la biblioteca.",
            "غرفة الإصغاء في الميناء مفتوحة مساء أيام العمل، فوق المكتبة.",
        ),
        (Text(Event.objects.get(id=fire_id), "title"), "El incendio de la escuela del puerto", "حريق مدرسة الميناء"),
        (Text(Tag.objects.get(name="Pupils"), "name"), "Alumnado", "التلاميذ"),
    ):
        set_versions(user, text, {"es": spanish, "ar": arabic})
