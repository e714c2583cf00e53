"""Answers with known faults, made without sight of the judges, to test what the feedback says."""
