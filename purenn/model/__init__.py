"""From a table to an answer: did the hidden layer help?

`fitting` tells the whole story, and calls on `problem` to split and encode the
rows, on `defaults` to train both models and on `verdict` to compare them.
"""
