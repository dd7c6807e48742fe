from django.conf import settings
from django.db import migrations, models

from archive.models.columns import KeyField


class Migration(migrations.Migration):
    dependencies = [("archive", "0003_take_downs")]
    operations = [
        migrations.AddField("import", "asked", models.IntegerField(db_default=0)),
        migrations.AddField("import", "moved_at", models.DateTimeField(blank=True, null=True)),
        migrations.AddField("import", "original", KeyField(db_default="", max_length=64)),
        migrations.AddField("import", "passed_over", models.IntegerField(db_default=0)),
        migrations.AddField(
            "import",
            "resumed_by",
            models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"),
        ),
        migrations.AddField("importrow", "whole", models.BooleanField(db_default=True)),
    ]
