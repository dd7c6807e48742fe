from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("archive", "0002_reviewed_claims_are_fixed")]
    operations = []
