"""The web board and its JSON API. They need the ``web`` extra."""
