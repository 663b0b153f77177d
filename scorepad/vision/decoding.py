"""Decode an uploaded JPEG or PNG into the pixels that the recognizer takes."""

import io
import math
import struct

import numpy as np
from PIL import ExifTags, Image, ImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile

from scorepad.vision.sampling import Pixels

MAX_JPEG_PIXELS = 52_000_000
MAX_PNG_PIXELS = 16_000_000
"""Lower than MAX_JPEG_PIXELS, because a PNG cannot be decoded at a reduced size."""
MIN_REDUCED_SIDE = 1400
"""An image is reduced by an integer factor while its longer side stays at least this long."""

EXIF_TRANSPOSES = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
PARSER_ERRORS = (OSError, SyntaxError, ValueError, EOFError, IndexError, TypeError, struct.error)


class ImageError(ValueError):
    """The data cannot be used as a photo."""


class ImageTooLargeError(ImageError):
    """The data exceeds the limit on pixels."""


class InvalidImageError(ImageError):
    """The data is not a JPEG or PNG, or is corrupt."""


def open_image(data: bytes) -> ImageFile.ImageFile:
    """Parse the header and check the limits, without decoding any pixel."""
    image: ImageFile.ImageFile
    try:
        if data.startswith(b"\xff\xd8\xff"):
            image, max_pixels = JpegImageFile(io.BytesIO(data)), MAX_JPEG_PIXELS
        else:
            image, max_pixels = PngImageFile(io.BytesIO(data)), MAX_PNG_PIXELS
    except Image.DecompressionBombError as error:
        raise ImageTooLargeError(f"Image must have at most {MAX_JPEG_PIXELS} pixels.") from error
    except PARSER_ERRORS as error:
        raise InvalidImageError("Image data has no valid JPEG or PNG header.") from error
    if image.width * image.height > max_pixels:
        raise ImageTooLargeError(
            f"{image.format} image must have at most {max_pixels} pixels, "
            f"got {image.width}×{image.height}."
        )
    return image


def convert_to_rgb(image: Image.Image) -> Image.Image:
    """Return image as 8-bit RGB, with transparency composited on white."""
    if image.mode == "I;16":
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def decode_image(data: bytes) -> Pixels:
    """Return a JPEG or PNG as an RGB array (height, width, 3), with EXIF orientation applied.

    Raise ImageTooLargeError or InvalidImageError.
    """
    with open_image(data) as image:
        scale = min(1, MIN_REDUCED_SIDE / max(image.size))
        try:
            image.draft("RGB", (math.ceil(image.width * scale), math.ceil(image.height * scale)))
            rgb_image = convert_to_rgb(image)
            # ImageOps.exif_transpose also rewrites the EXIF data, and fails on malformed tags.
            orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
        except PARSER_ERRORS as error:
            raise InvalidImageError(f"{image.format} data is corrupt: {error}") from error
    rgb_image = rgb_image.reduce(max(1, max(rgb_image.size) // MIN_REDUCED_SIDE))
    if orientation in EXIF_TRANSPOSES:
        rgb_image = rgb_image.transpose(EXIF_TRANSPOSES[orientation])
    return np.asarray(rgb_image)
