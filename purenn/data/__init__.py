"""Users' data, from the bytes of a file to the numbers a network can take.

`reading`, `rows`, `header` and `layout` find the table in a file. `cells` decides
what one cell means, `columns` what a column holds and `labels` which cells mean the
same. `features` turns columns into inputs.
"""
