#!/usr/bin/env python
"""The `memorial` program, in a checkout."""

from memorial.cli import main

if __name__ == "__main__":
    main()
