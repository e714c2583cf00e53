"""Homework with each student's own numbers: how a question is written, and how it is answered."""

from .dice import CLEAR, Dice, lead
from .questions import Part, Question, question
from .sheet import Sheet

__all__ = ["CLEAR", "Dice", "Part", "Question", "Sheet", "lead", "question"]
