"""decode_image: formats, orientation, limits and corrupt data."""

import io
import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image

from scorepad.vision.decoding import (
    ImageError,
    ImageTooLargeError,
    InvalidImageError,
    decode_image,
)


def encode_image(image: Image.Image, image_format: str, **options: object) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, image_format, **options)
    return buffer.getvalue()


def encode_noise(image_format: str) -> bytes:
    pixels = np.random.default_rng(0).integers(256, size=(32, 32, 3), dtype=np.uint8)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.Make] = "Camera"
    return encode_image(Image.fromarray(pixels), image_format, exif=exif)


@pytest.mark.parametrize(
    ("image_format", "mode"),
    [("JPEG", mode) for mode in ("RGB", "L", "CMYK")]
    + [("PNG", mode) for mode in ("RGB", "RGBA", "L", "LA", "P")],
)
def test_color_modes_decode_to_rgb(image_format: str, mode: str) -> None:
    image = Image.new("RGB", (30, 20), (102, 102, 102)).convert(mode)
    pixels = decode_image(encode_image(image, image_format))
    assert (pixels.shape, pixels.dtype) == ((20, 30, 3), np.uint8)
    assert pixels == pytest.approx(102, abs=2)


def test_16_bit_png_is_scaled_to_8_bits() -> None:
    image = Image.fromarray(np.full((4, 4), 0x8000, np.uint16))
    assert (decode_image(encode_image(image, "PNG")) == 0x80).all()


def test_transparency_is_composited_on_white() -> None:
    assert (decode_image(encode_image(Image.new("RGBA", (4, 4)), "PNG")) == 255).all()


@pytest.mark.parametrize("image_format", ["JPEG", "PNG"])
def test_exif_orientation_is_applied(image_format: str) -> None:
    image = Image.new("RGB", (40, 20))
    image.paste("white", (0, 0, 20, 20))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    pixels = decode_image(encode_image(image, image_format, exif=exif))
    assert pixels.shape == (40, 20, 3)
    assert pixels[5, 10, 0] > 200 > pixels[35, 10, 0]


@pytest.mark.parametrize("image_format", ["JPEG", "PNG"])
def test_large_image_is_reduced(image_format: str) -> None:
    data = encode_image(Image.new("RGB", (4000, 300)), image_format)
    assert decode_image(data).shape == (150, 2000, 3)


def test_too_many_png_pixels_are_rejected_from_the_header() -> None:
    data = bytearray(encode_noise("PNG"))
    data[16:24] = struct.pack(">II", 5000, 4000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(ImageTooLargeError, match="5000×4000"):
        decode_image(bytes(data))


@pytest.mark.parametrize("side", [8000, 60000])
def test_too_many_jpeg_pixels_are_rejected_from_the_header(side: int) -> None:
    data = bytearray(encode_noise("JPEG"))
    size_offset = data.index(b"\xff\xc0") + 5
    data[size_offset : size_offset + 4] = struct.pack(">HH", side, side)
    with pytest.raises(ImageTooLargeError, match="at most 52000000 pixels"):
        decode_image(bytes(data))


@pytest.mark.parametrize(
    "data",
    [b"", b"text", encode_noise("WEBP"), encode_noise("JPEG")[:-300], encode_noise("PNG")[:-300]],
    ids=["empty", "text", "webp", "truncated-jpeg", "truncated-png"],
)
def test_invalid_data_is_rejected(data: bytes) -> None:
    with pytest.raises(InvalidImageError):
        decode_image(data)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("image_format", ["JPEG", "PNG"])
def test_corrupt_header_raises_only_image_error(image_format: str) -> None:
    rng = np.random.default_rng(0)
    original = encode_noise(image_format)
    for _ in range(300):
        data = bytearray(original)
        data[rng.integers(120)] = rng.integers(256)
        try:
            pixels = decode_image(bytes(data))
        except ImageError:
            continue
        assert pixels.shape[2] == 3
