"""Hand the record on: a view as a spreadsheet, the working export, and one person's case file. None is public."""
