"""Sample texts in which square brackets mark the words that should be found."""


def unmarked(marked):
    """The text without its brackets, and the words that they held."""
    return marked.replace("[", "").replace("]", ""), marked[marked.index("[") + 1 : marked.index("]")]
