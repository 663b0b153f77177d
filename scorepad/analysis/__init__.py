"""Statistics and highlights, as pure functions of a game and its sheet."""
