"""The door between what is known and what is shown. `build` writes public records; `read` reads them."""
