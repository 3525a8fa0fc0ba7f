"""The formats of Paddle's files, and of gradbook's own saved programs."""
