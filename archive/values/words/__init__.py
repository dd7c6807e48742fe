"""Text and the words of many languages, which the readers of dates and names share."""
