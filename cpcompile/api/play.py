"""What the workbench needs to play a puzzle on its board."""

from cpcompile.setter.deduction.solver import GRADES
from cpcompile.setter.play.game import Game

__all__ = ["GRADES", "Game"]
