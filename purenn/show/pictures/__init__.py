"""Pictures, as plain SVG. `drawing` picks the one that suits what it is given."""
