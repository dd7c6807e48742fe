from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def one_notice_each(apps: Apps, _editor: BaseDatabaseSchemaEditor) -> None:
    notices = apps.get_model("archive", "Notice").objects
    everyone = " ".join(apps.get_model("archive", "ArchiveSettings").objects.values_list("notices_to", flat=True))
    for urgent, due_at in dict(notices.filter(letter=None).values_list("urgent", "due_at")).items():
        for address in everyone.replace(",", " ").split():
            notices.create(moderator=address, urgent=urgent, due_at=due_at)
    notices.filter(letter=None, moderator="").delete()


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0008_erasures_and_lookalikes"),
    ]

    operations = [
        migrations.AddField(
            model_name="notice",
            name="failure",
            field=models.CharField(
                blank=True,
                choices=[
                    ("unreachable", "The mail server cannot be reached, or does not answer."),
                    ("no-tls", "The mail server does not offer encryption with a certificate that can be trusted."),
                    ("password", "The mail server does not accept the archive’s user and password."),
                    ("refused", "The mail server refuses the archive’s mail."),
                    ("recipient", "The mail server refuses the address."),
                ],
                db_default="",
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="notice",
            name="moderator",
            field=models.TextField(blank=True, db_default=""),
        ),
        migrations.AlterField(
            model_name="sourcelink",
            name="copy_failure",
            field=models.CharField(
                blank=True,
                choices=[
                    ("not-public", "The address is not on the public web, or leads somewhere that is not."),
                    ("unreachable", "The site could not be found or reached."),
                    ("certificate", "The site’s security certificate could not be trusted."),
                    ("too-slow", "The site took too long to answer."),
                    ("too-large", "The page is larger than the limit."),
                    ("redirects", "The address leads on to too many others."),
                    ("gone", "The site says that there is no such page, or sends readers to its front page."),
                    ("turned-away", "The site would not give us the page. It may need a subscription."),
                    ("busy", "The site is busy, and has asked us to come back later."),
                    ("broken", "The site’s answer was an error, or was cut short."),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="sourcelink",
            name="failure",
            field=models.CharField(
                blank=True,
                choices=[
                    ("not-public", "The address is not on the public web, or leads somewhere that is not."),
                    ("unreachable", "The site could not be found or reached."),
                    ("certificate", "The site’s security certificate could not be trusted."),
                    ("too-slow", "The site took too long to answer."),
                    ("too-large", "The page is larger than the limit."),
                    ("redirects", "The address leads on to too many others."),
                    ("gone", "The site says that there is no such page, or sends readers to its front page."),
                    ("turned-away", "The site would not give us the page. It may need a subscription."),
                    ("busy", "The site is busy, and has asked us to come back later."),
                    ("broken", "The site’s answer was an error, or was cut short."),
                ],
                max_length=20,
            ),
        ),
        migrations.RunPython(one_notice_each),
    ]
