"""Ways to look at the engine's work. Text in, text out: nothing here prints."""
