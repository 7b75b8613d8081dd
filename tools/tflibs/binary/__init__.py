"""Reads ELF files, archives and wheels as data. Nothing here loads or runs them."""
