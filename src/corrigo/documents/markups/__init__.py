"""LaTeX, reStructuredText and HTML, whose blocks point into the file's own text, so that a draft is edited in place."""
