"""The log of whatever made the site show less, which a restore applies again."""
