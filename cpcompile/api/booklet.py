"""A booklet's parts. Importing this needs the `pdf` extra."""

from cpcompile.setter.booklet.entries import Entry, entry_of
from cpcompile.setter.booklet.pages import Paper, booklet_of

__all__ = ["Entry", "Paper", "booklet_of", "entry_of"]
