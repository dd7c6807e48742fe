from django.db import migrations, models

from archive.models.columns import KeyField


class Migration(migrations.Migration):
    dependencies = [("archive", "0002_reviewed_claims_are_fixed")]
    operations = [
        migrations.CreateModel(
            name="TakeDown",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", KeyField(max_length=16, unique=True)),
                ("about", KeyField(db_index=True, max_length=80)),
                ("line", models.TextField()),
            ],
        ),
        migrations.AddField("archivesettings", "backup_key", KeyField(blank=True, editable=False, max_length=100)),
        migrations.AddField("publicsource", "in_downloads", models.BooleanField(db_default=True)),
        migrations.AddField("revision", "closed", models.BooleanField(default=False)),
        migrations.AddField("revision", "era", models.CharField(default="", max_length=8)),
    ]
