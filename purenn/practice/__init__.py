"""Exercises, and the marking of a student's code.

`tasks` says what each exercise asks, and answers it with the engine. `cases` and
`mistakes` hold what it is tried on, and how it usually goes wrong. `marking` puts them
together, and `processes` runs that apart from the caller.
"""
