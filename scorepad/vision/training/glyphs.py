"""Random variants of rank and suit glyphs, and a stroke typeface in the style of card indexes."""

import cv2
import numpy as np
from numpy.random import Generator

from scorepad.vision.labels import RANKS
from scorepad.vision.training.assets import Assets, Pixels, crop_to_content
from scorepad.vision.training.drawing import choose_item, resize_image

type Stroke = list[tuple[float, float]]


def build_strokes(rng: Generator, rank: str) -> list[Stroke]:
    """Return the polylines of rank in the unit square, with y downward."""
    exponent = rng.uniform(0.55, 1)
    serif = rng.uniform(0.12, 0.24) * (rng.random() < 0.75)
    cap = rng.uniform(0.22, 0.5)
    waist = rng.uniform(0.38, 0.5)

    def build_arc(x: float, y: float, rx: float, ry: float, start: float, end: float) -> Stroke:
        angles = np.radians(np.linspace(start, end, 24))
        unit = np.stack([np.cos(angles), np.sin(angles)], axis=1)
        points = np.sign(unit) * np.abs(unit) ** exponent * (rx, ry) + (x, y)
        return [(px, py) for px, py in points.tolist()]

    def build_serifs(*points: tuple[float, float]) -> list[Stroke]:
        return [[(x - serif, y), (x + serif, y)] for x, y in points]

    def build_oval(x: float, rx: float) -> Stroke:
        upper = build_arc(x, cap, rx, cap, 180, 360)
        return upper + build_arc(x, 1 - cap, rx, cap, 0, 180) + upper[:1]

    bowl = (1 - waist) / 2 + 0.03
    match rank:
        case "A":
            bar = [(0.22, 0.7), (0.78, 0.7)]
            return [[(0.1, 1), (0.5, 0), (0.9, 1)], bar, *build_serifs((0.1, 1), (0.9, 1))]
        case "2":
            hook = build_arc(0.5, 0.25, 0.47, 0.25, 170, 400)
            return [[*hook, (rng.uniform(0, 0.15), rng.uniform(0.8, 1)), (0, 1), (1, 1),
                     (1, 1 - serif)]]  # fmt: skip
        case "3":
            lower = build_arc(0.5, 1 - bowl, 0.5, bowl, -100, 160)
            if rng.random() < 0.6:
                return [[(0.05, serif * 0.7), (0.05, 0), (0.95, 0), *lower]]
            return [build_arc(0.5, waist / 2, 0.44, waist / 2, 195, 450), lower]
        case "4":
            bar_y = rng.uniform(0.64, 0.78)
            return [[(0.74, 1), (0.74, 0), (0, bar_y), (1, bar_y)], *build_serifs((0.74, 1))]
        case "5":
            return [[(0.9, 0), (0.12, 0), *build_arc(0.5, 1 - bowl, 0.5, bowl, -145, 155)]]
        case "6" | "9":
            stem = build_arc(0.6, 1 - bowl, 0.6, 1 - bowl, 180, rng.uniform(265, 295))
            if rng.random() < 0.5:
                stem = [(0, 1 - bowl), *build_arc(0.5, 0.28, 0.5, 0.28, 180, 325)]
            six = [build_arc(0.5, 1 - bowl, 0.5, bowl, 0, 360), stem]
            return six if rank == "6" else [[(1 - x, 1 - y) for x, y in line] for line in six]
        case "7":
            foot = rng.uniform(0.25, 0.45)
            return [[(0, serif), (0, 0), (1, 0), (foot + rng.uniform(0.15, 0.3), 0.5), (foot, 1)]]
        case "8":
            upper = build_arc(0.5, waist / 2, 0.42, waist / 2, 0, 360)
            return [upper, build_arc(0.5, (1 + waist) / 2, 0.5, (1 - waist) / 2, 0, 360)]
        case "T":
            radius = rng.uniform(0.26, 0.37)
            flag = rng.uniform(0.08, 0.18) * (rng.random() < 0.3)
            return [[(-flag, flag), (0, 0), (0, 1)], build_oval(1.1 - radius, radius)]
        case "J":
            hook = build_arc(0.4, 0.75, 0.4, 0.25, 0, rng.uniform(165, 200))
            return [[(0.8, 0), *hook], [(0.8 - serif * 1.5, 0), (0.8 + serif * 1.2, 0)]]
        case "Q":
            diagonal = [(rng.uniform(0.35, 0.6), rng.uniform(0.62, 0.85)), (1.05, 1.06)]
            wave = [(rng.uniform(-0.12, 0.1), 0.72), (0.3, 0.68), (0.6, 0.8), (0.85, 1.03),
                    (1.08, 1.02)]  # fmt: skip
            hook = [(0.5, 0.85), (0.6, 1.1), (0.8, 1.16), (1, 1.1)]
            return [build_oval(0.5, 0.46), choose_item(rng, [diagonal, wave, hook])]
    arms: list[Stroke] = [[(0.1, 0), (0.1, 1)], [(0.85, 0), (0.1, 0.62)], [(0.4, 0.4), (0.9, 1)]]
    return arms + build_serifs((0.1, 0), (0.1, 1), (0.85, 0), (0.9, 1))


def render_stroke_glyph(rng: Generator, rank: str) -> Pixels:
    mask = np.zeros((140, 110), np.uint8)
    lines = [(np.array(line) * (52, 90) + 20).astype(np.int32) for line in build_strokes(rng, rank)]
    cv2.polylines(mask, lines, False, 255, int(rng.integers(7, 16)), cv2.LINE_AA)
    return crop_to_content(mask)


def distort_glyph(rng: Generator, mask: Pixels, strength: float, is_symmetric: bool) -> Pixels:
    """Return mask at 80 pixels, with random proportions and stroke weight."""
    mask = np.pad(resize_image(mask, 64, 64), 8)
    unit = np.linspace(-1, 1, 80, dtype=np.float32)
    x, y = unit[None, :], unit[:, None]
    bend, taper, bulge, shift = (rng.normal(0, strength, 4)).tolist()
    source_x = x * (1 + taper * y + bulge * (y * y - 0.3))
    if not is_symmetric:
        source_x = source_x + shift * (1 - x * x)
    source_y = np.broadcast_to(y + bend * (1 - y * y), source_x.shape)
    warped = cv2.remap(mask, source_x * 39.5 + 39.5, source_y * 39.5 + 39.5, cv2.INTER_LINEAR)
    if not is_symmetric and (rng.random() < 0.3 or warped.mean() < 45):
        warped = cv2.dilate(warped, np.ones(rng.integers(2, 5, 2).tolist(), np.uint8))
    return crop_to_content(np.asarray(warped))


def sample_rank_glyph(rng: Generator, assets: Assets, rank_index: int) -> Pixels:
    source = rng.random()
    if source < 0.3:
        glyph = choose_item(rng, assets.deck_ranks)[rank_index]
    elif source < 0.58:
        glyph = render_stroke_glyph(rng, RANKS[rank_index])
    else:
        glyph = choose_item(rng, choose_item(rng, assets.font_ranks))[rank_index]
    return distort_glyph(rng, glyph, 0.05, is_symmetric=False)


def sample_suit_glyph(rng: Generator, assets: Assets, suit_index: int) -> Pixels:
    return distort_glyph(rng, choose_item(rng, assets.suits)[suit_index], 0.06, is_symmetric=True)
