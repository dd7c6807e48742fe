"""A spreadsheet with a column of ids: each row changes the person whom it gives, and adds nobody."""
