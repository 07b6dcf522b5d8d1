"""Feedback, solutions and the class report, made from plain records."""
