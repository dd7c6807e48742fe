from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("archive", "0004_editions")]
    # One original can be turned or cropped in several ways, and each is an image of its own.
    operations = [
        migrations.RemoveConstraint(model_name="portraitimage", name="portrait_image_once"),
        migrations.AddIndex(
            model_name="portraitimage", index=models.Index(fields=["victim", "original"], name="portrait_image")
        ),
    ]
