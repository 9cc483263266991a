"""The words and numbers of each figure, with no geometry.

`catalogue` lists what builds each figure's `data`, and `choosing` picks one for a question. A
builder asks a `reader` for its numbers, and `focus` for the parts that the question picks out.
"""
