"""How the desk writes dates and numbers in each language. Django finds these by FORMAT_MODULE_PATH."""
