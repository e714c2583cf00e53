"""Homework with each student's own numbers: how a question is written, and how it is answered."""

from .dice import Dice
from .questions import Part, Question, question
from .sheet import Sheet

__all__ = ["Dice", "Part", "Question", "Sheet", "question"]
