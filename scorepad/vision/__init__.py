"""Card recognition in photos, with NumPy alone.

The decoder, scorepad.vision.decoding, needs Pillow and is therefore not imported here.
"""

from scorepad.vision.assignment import Recognition, RecognizedCard
from scorepad.vision.recognizer import recognize_cards

__all__ = ["Recognition", "RecognizedCard", "recognize_cards"]
