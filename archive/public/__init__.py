"""The door between what is known and what is shown. `building` writes public records; `reading` reads them."""
