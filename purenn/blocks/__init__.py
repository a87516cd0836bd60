"""The layers that models of images and of text are built from."""
