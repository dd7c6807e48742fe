"""The language of each moderator's desk, and that in which each letter was written."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("archive", "0019_languages")]

    operations = [
        migrations.AddField(model, "language", models.CharField(blank=True, db_default="", default="", max_length=10))
        for model in ("letter", "user")
    ]
