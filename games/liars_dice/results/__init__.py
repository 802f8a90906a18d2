"""The figures, views and charts of simulated games of Liar's Dice."""

from .reporting import LiarsDiceReporting as LiarsDiceReporting
