"""From a table to an answer: did the hidden layer help?

`fitting` tells the whole story. It calls on `dataset` to read the columns, on `splits`
to choose the rows to test on, on `defaults` and `baseline` to train both models, and
on `verdict` to compare them.
"""
