"""Answers and work as text, Markdown, LaTeX, HTML and JSON.

`page` lays a worked answer out as `blocks`, and each format in `formats` writes those.
`typesetting` decides brackets and line breaks for them all, and `numerals` how a number reads.
Each format escapes users' text itself, at the last moment.
"""
