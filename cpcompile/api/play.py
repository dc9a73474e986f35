"""What the workbench needs to play a puzzle on its board."""

from cpcompile.setter.deduction.deducer import GRADES
from cpcompile.setter.play.game import Game

__all__ = ["GRADES", "Game"]
