"""Worksheets: a calculation written out line by line, or left blank as an exercise."""
