"""Starting an archive: its settings, its data folder, upgrades, middleware and the web server."""
