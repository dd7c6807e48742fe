"""An application for the tests alone, whose `flush` takes the place of Django's."""
