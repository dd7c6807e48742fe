from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("archive", "0006_mentions")]

    operations = [migrations.RenameField("publicperson", "brief", "summary")]
