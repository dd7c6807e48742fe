from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0009_mail_and_busy_sites"),
    ]

    operations = [
        migrations.AddField(
            model_name="notice",
            name="of_the_copy",
            field=models.BooleanField(db_default=False),
        ),
        migrations.CreateModel(
            name="CopyStatus",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, primary_key=True, serialize=False)),
                ("updater", models.CharField(blank=True, max_length=32)),
                ("began_at", models.DateTimeField()),
                ("place", models.CharField(blank=True, max_length=32)),
                ("url", models.TextField(blank=True)),
                ("abandoned", models.TextField(blank=True)),
                ("era", models.CharField(blank=True, max_length=8)),
                ("revision", models.BigIntegerField()),
                ("take_down", models.BigIntegerField()),
                ("cleared_at", models.DateTimeField()),
                ("stamp", models.CharField(blank=True, max_length=16)),
                ("sent_at", models.DateTimeField(null=True)),
                ("left_out", models.TextField(blank=True)),
                ("trouble", models.TextField(blank=True)),
                ("trouble_since", models.DateTimeField(null=True)),
                ("mailed_at", models.DateTimeField(null=True)),
            ],
            options={
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_copy_status")],
            },
        ),
    ]
