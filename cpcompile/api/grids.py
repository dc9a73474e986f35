"""What the workbench needs to show a puzzle's board and to edit the clues on it."""

from cpcompile.setter.drawing.prose import own_statements
from cpcompile.setter.play import boards, clues
from cpcompile.setter.play.fields import data_fields

__all__ = ["boards", "clues", "data_fields", "own_statements"]
