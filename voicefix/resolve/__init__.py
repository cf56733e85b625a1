"""One resolver over the four tasks: for each turn, its text, its relation and the request to act on."""

MOST_DIALOGS = 2000  # remembered at once, by default
