"""Answer types: how a value is read, and when two answers mean the same.

Every handout carries the files of this folder that its self-checks need. So they run on Python 3.9,
use the standard library and relative imports alone, and never name the grading package.
"""
