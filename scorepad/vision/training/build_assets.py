"""Rasterize the downloaded fonts and decks: build_assets SOURCE_DIRECTORY OUTPUT_FILE."""

import argparse
import gzip
import io
import re
import string
from pathlib import Path

import cv2
import numpy as np
import resvg_py
from fontTools.ttLib import TTFont  # type: ignore[import-untyped]
from PIL import Image, ImageDraw, ImageFont

from scorepad.vision.labels import RANKS, SUITS
from scorepad.vision.training.assets import (
    CARD_HEIGHT,
    CARD_WIDTH,
    Assets,
    Box,
    Deck,
    Pixels,
    crop_to_content,
    save_assets,
)

AISLERIOT_DECKS = (
    "anglo", "anglo_modern", "anglo_poker", "atlasnye", "bellot", "neoclassical", "tigullio",
)  # fmt: skip
SUIT_FONTS = re.compile(
    r"DejaVuSans\.|FreeSerif\.|FreeSans\.|LiberationSans-Regular|ipag\.|ipam\.|NanumGothic\."
    r"|NanumMyeongjo\.|STIXGeneral-Regular|VL-Gothic|Go-Regular|Mplus1-Regular"
)
EXCLUDED_FONTS = re.compile(
    r"ital|obli|thin|hair|light|math|size|integral|variant|nonuni|chorus|smallcaps|half|-[12]00-"
    r"|LinBiolinum_K|LinLibertine_I|I\.[ot]tf|cmun..?[iolzx]\.|PT...[57]6F|Dashed",
    re.IGNORECASE,
)
MAX_FONTS_PER_PACKAGE = 10


def rasterize_svg(svg: str, width: int) -> Image.Image:
    png = bytes(resvg_py.svg_to_bytes(svg_string=svg, width=width))
    return Image.open(io.BytesIO(png)).convert("RGBA")


def normalize_face(image: Image.Image, trim: float = 0.012) -> Pixels:
    """Return the card on white at the standard size, without its drawn outline."""
    box = image.getchannel("A").point(lambda alpha: 255 * (alpha > 200)).getbbox()
    image = image.crop(box).resize((CARD_WIDTH, CARD_HEIGHT), Image.Resampling.LANCZOS)
    white = Image.new("RGBA", image.size, "white")
    interior = Image.new("L", image.size)
    margin = round(trim * CARD_WIDTH)
    corners = (margin, margin, CARD_WIDTH - 1 - margin, CARD_HEIGHT - 1 - margin)
    ImageDraw.Draw(interior).rounded_rectangle(corners, 24, 255)
    face = Image.composite(Image.alpha_composite(white, image), white, interior)
    return np.array(face.convert("RGB"))


def find_index_boxes(face: Pixels, is_ten: bool) -> tuple[Box, Box]:
    """Return the rank's and the suit's box in the top left corner of a face without a figure."""
    ink = (face[:170, :120].min(axis=2) < 150).astype(np.uint8)
    statistics = cv2.connectedComponentsWithStats(ink)[2][1:]
    boxes = [(x, y, x + w, y + h) for x, y, w, h, area in statistics.tolist() if area > 40]
    rank = min(boxes, key=lambda box: box[0] + box[1])
    if is_ten and rank[2] - rank[0] < 0.55 * (rank[3] - rank[1]):
        zeros = [box for box in boxes if box != rank and abs(box[3] - rank[3]) < 6]
        rank = (*rank[:2], min(zeros)[2], rank[3])
    suit = min((box for box in boxes if box[1] >= rank[3] - 4), key=lambda box: 3 * box[0] + box[1])
    return rank, suit


def extract_glyph(face: Pixels, box: Box) -> Pixels:
    left, top, right, bottom = map(int, box)
    ink = 255.0 - face[top:bottom, left:right].min(axis=2)
    coverage = np.clip((ink / np.percentile(ink, 95) - 0.12) / 0.85, 0, 1)
    return np.asarray(cv2.resize((coverage * 255).astype(np.uint8), None, fx=2, fy=2))


def extract_pip(deuce: Pixels) -> Pixels:
    """Return the large upper pip of a deuce."""
    left = CARD_WIDTH // 4
    ink = (deuce[: CARD_HEIGHT // 2, left:-left].min(axis=2) < 150).astype(np.uint8)
    statistics = cv2.connectedComponentsWithStats(ink)[2][1:].tolist()
    x, y, width, height, _ = max(statistics, key=lambda row: row[4])
    return extract_glyph(deuce, (left + x, y, left + x + width, y + height))


def build_deck(name: str, images: list[Image.Image], joker_count: int) -> Deck:
    """Build a deck from images: the 52 cards, then joker_count jokers, then backs."""
    faces = [normalize_face(image) for image in images]
    boxes = [find_index_boxes(faces[index], RANKS[index % 13] == "T") for index in range(52)]
    rank_boxes, suit_boxes = [], []
    for index, (rank, suit) in enumerate(boxes):
        # An index that touches the figure or a pip merges with it, so use the deuce's boxes.
        deuce_rank, deuce_suit = boxes[index // 13 * 13 + 1]
        is_merged = rank[3] > deuce_rank[3] + 12 or rank[2] > deuce_rank[2] + 28
        rank_boxes.append(deuce_rank if is_merged else rank)
        suit_boxes.append(suit if np.abs(np.subtract(suit, deuce_suit)).max() < 8 else deuce_suit)
    joker_end = 52 + joker_count
    return Deck(name, faces[:52], rank_boxes, suit_boxes, faces[52:joker_end], faces[joker_end:])


def load_decks(source_directory: Path) -> list[Deck]:
    def load_cards(package: str, names: list[str]) -> list[Image.Image]:
        paths = [source_directory / package / "cards" / f"{name}.svg" for name in names]
        return [rasterize_svg(path.read_text(), 2 * CARD_WIDTH) for path in paths]

    names = [suit + rank.replace("T", "10") for suit in SUITS for rank in RANKS]
    images = load_cards("letele-playing-cards", [*names, "J1", "J2", "B1", "B2"])
    decks = [build_deck("kennard", images, 2)]
    names = [f"{rank}{suit.lower()}" for suit in SUITS for rank in range(1, 14)]
    images = load_cards("younestouati-playing-cards-standard-deck", [*names, "joker", "back"])
    decks.append(build_deck("aguilar", images, 1))
    cells = [("CDHS".index(suit), column) for suit in SUITS for column in range(13)]
    for name in AISLERIOT_DECKS:
        path = source_directory / f"gnome-cards-data/usr/share/aisleriot/cards/{name}.svgz"
        sheet = rasterize_svg(gzip.decompress(path.read_bytes()).decode(), 13 * 400)
        width, height = sheet.width / 13, sheet.height / 5
        images = [
            sheet.crop((column * width, row * height, (column + 1) * width, (row + 1) * height))
            for row, column in [*cells, (4, 0), (4, 1), (4, 2)]
        ]
        decks.append(build_deck(name, images, 2))
    return decks


def rasterize_text(font: ImageFont.FreeTypeFont, text: str) -> Pixels:
    image = Image.new("L", (260, 220))
    ImageDraw.Draw(image).text((40, 150), text, 255, font, anchor="ls")
    return crop_to_content(np.array(image))


def add_fonts(assets: Assets, package_directory: Path, rng: np.random.Generator) -> None:
    paths = [*package_directory.rglob("*.[ot]tf"), *package_directory.rglob("*-latin-?00-n*.woff")]
    rank_sets: list[list[Pixels]] = []
    for path in sorted(path for path in paths if not path.is_symlink()):
        characters = TTFont(path, lazy=True).getBestCmap() or {}
        font = ImageFont.truetype(path, 96)
        if SUIT_FONTS.match(path.name) and all(ord(suit) in characters for suit in "♠♥♦♣"):
            assets.suits.append([rasterize_text(font, suit) for suit in "♠♥♦♣"])
        alphabet = string.ascii_letters + string.digits + "$&%"
        if EXCLUDED_FONTS.search(path.name) or any(ord(c) not in characters for c in alphabet):
            continue
        if not rank_sets:
            assets.alphabets.append({c: rasterize_text(font, c) for c in alphabet})
        rank_sets.append([rasterize_text(font, rank.replace("T", "10")) for rank in RANKS])
    if rank_sets:
        indexes = rng.permutation(len(rank_sets))[:MAX_FONTS_PER_PACKAGE]
        assets.font_ranks.append([rank_sets[index] for index in indexes])


def build_assets(source_directory: Path) -> Assets:
    assets = Assets(load_decks(source_directory), [], [], [], [])
    for deck in assets.decks:
        glyphs = [extract_glyph(deck.faces[index], deck.rank_boxes[index]) for index in range(13)]
        assets.deck_ranks.append(glyphs)
        deuces = range(1, 52, 13)
        assets.suits.append([extract_glyph(deck.faces[i], deck.suit_boxes[i]) for i in deuces])
        assets.suits.append([extract_pip(deck.faces[index]) for index in deuces])
    rng = np.random.default_rng(0)
    for package_directory in sorted(source_directory.glob("font*")):
        add_fonts(assets, package_directory, rng)
    return assets


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source_directory", type=Path)
    parser.add_argument("output_file", type=Path)
    arguments = parser.parse_args()
    save_assets(build_assets(arguments.source_directory), arguments.output_file)
