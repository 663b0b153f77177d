"""Scene renderer and training scripts for the card recognition model in scorepad.vision."""
