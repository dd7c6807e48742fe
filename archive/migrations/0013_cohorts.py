from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0012_stored_pdfs"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="claim",
            index=models.Index(condition=models.Q(("field", "incident")), fields=["value"], name="claim_incident"),
        ),
        migrations.AddIndex(
            model_name="claim",
            index=models.Index(condition=models.Q(("field", "household")), fields=["value"], name="claim_household"),
        ),
    ]
