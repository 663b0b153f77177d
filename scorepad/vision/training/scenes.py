"""Labelled photos of hands, rendered from a seeded generator."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from scorepad.vision.training.assets import CARD_HEIGHT, CARD_WIDTH, Assets, Box, Floats, Pixels
from scorepad.vision.training.backgrounds import draw_finger, render_background, sample_skin_color
from scorepad.vision.training.camera import apply_camera
from scorepad.vision.training.drawing import (
    blend_images,
    choose_item,
    resize_image,
    sample_log_uniform,
    sample_smooth_noise,
)
from scorepad.vision.training.faces import (
    DeckDesign,
    Face,
    render_face,
    render_unlabelled_face,
    sample_design,
)
from scorepad.vision.training.layouts import (
    Matrix,
    arrange_cards,
    build_rotation,
    build_translation,
    transform_points,
)

SHADOW_MARGIN = 20
CARD_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float64) * (CARD_WIDTH, CARD_HEIGHT)
BOX_SAMPLES = np.stack(np.meshgrid(*[np.linspace(0.1, 0.9, 5)] * 2), axis=-1).reshape(-1, 2)


@dataclass
class Scene:
    pixels: Pixels
    labels: Floats
    """One row an index: center x and y, top-to-bottom vector x and y, class, visible fraction."""


def sample_view(
    rng: Generator, design: DeckDesign, matrices: list[Matrix], size: Matrix, is_cropped: bool
) -> Matrix:
    """Return the homography from the cards' plane to an image of size (width, height)."""
    corners = np.vstack([transform_points(matrix, CARD_CORNERS) for matrix in matrices])
    center = (corners.min(axis=0) + corners.max(axis=0)) / 2
    radius = np.linalg.norm(corners - center, axis=1).max()
    tilt, direction = rng.triangular(0, 0.1, 1), rng.uniform(0, 2 * np.pi)
    perspective = np.array([[1, 0, 0], [0, np.cos(tilt), 0], [0, 0.35 * tilt / radius, 1]])
    view = (
        build_rotation(rng.uniform(0, 2 * np.pi))
        @ perspective
        @ build_rotation(direction)
        @ np.diag([rng.uniform(0.88, 1.02), 1, 1])
        @ build_translation(*-center)
    )
    corners = transform_points(view, corners)
    extent = np.ptp(corners, axis=0)
    focus = corners.min(axis=0) + extent / 2
    if is_cropped:
        scale = sample_log_uniform(rng, 15, 110) / design.index_length
        index = transform_points(view @ choose_item(rng, matrices), CARD_CORNERS[:1])[0]
        if (extent * scale > size).any():
            focus = 0.75 * index + 0.25 * focus
        focus = focus + rng.uniform(-0.2, 0.2, 2) * size / scale
    else:
        scale = (size / extent).min() * rng.triangular(0.45, 0.95, 1.05)
    return np.asarray(
        build_translation(*size / 2)
        @ np.diag([scale, scale, 1])
        @ build_translation(*-focus)
        @ view
    )


def render_card_masks(rng: Generator) -> tuple[Pixels, Pixels]:
    """Return a card's brightness, dark at its edge, and its opacity, which includes its shadow."""
    radius = int(rng.uniform(10, 24))
    shape = np.zeros((CARD_HEIGHT + 2 * SHADOW_MARGIN, CARD_WIDTH + 2 * SHADOW_MARGIN), np.uint8)
    corners = CARD_CORNERS + SHADOW_MARGIN + radius * np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])
    cv2.fillPoly(shape, [corners.astype(np.int32)], 255)
    cv2.polylines(shape, [corners.astype(np.int32)], True, 255, 2 * radius, cv2.LINE_AA)
    interior = cv2.erode(shape, np.ones((rng.integers(3, 6),) * 2, np.uint8))
    brightness = np.maximum(interior, shape * rng.uniform(0.45, 1)).astype(np.uint8)
    shadow = cv2.blur(shape, (int(rng.integers(4, 26)),) * 2) * rng.uniform(0.03, 0.6)
    shadow = np.roll(shadow, rng.integers(-6, 7, 2).tolist(), (0, 1))
    return brightness, np.maximum(shape, shadow).astype(np.uint8)


def draw_card(
    image: Pixels, owners: Pixels, owner: int, texture: Pixels, matrix: Matrix, scale: float
) -> None:
    """Project the RGBA texture into image, and write owner into owners where it is opaque."""
    full_size = np.array(texture.shape[1::-1], np.float64)
    matrix = matrix @ build_translation(-SHADOW_MARGIN, -SHADOW_MARGIN)
    corners = transform_points(matrix, np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * full_size)
    left, top = np.maximum(corners.min(axis=0), 0).astype(int).tolist()
    right, bottom = np.minimum(corners.max(axis=0), image.shape[1::-1]).astype(int).tolist()
    if right <= left or bottom <= top:
        return
    if scale < 0.75:
        texture = resize_image(texture, *full_size * scale * 1.25)
    texture_scale = np.diag([*full_size / texture.shape[1::-1], 1])
    # OpenCV puts pixel centers at integers; labels put them at halves.
    matrix = build_translation(-left - 0.5, -top - 0.5) @ matrix @ texture_scale
    matrix = matrix @ build_translation(0.5, 0.5)
    warped = cv2.warpPerspective(texture, matrix, (right - left, bottom - top))
    colors = np.asarray(cv2.cvtColor(warped, cv2.COLOR_RGBA2RGB), np.uint8)
    opacity = np.asarray(warped[..., 3], np.uint8)
    blend_images(image[top:bottom, left:right], colors, opacity)
    owners[top:bottom, left:right][opacity > 200] = owner


def measure_visibility(owners: Pixels, owner: int, matrix: Matrix, box: Box) -> float:
    samples = np.array(box[:2]) + BOX_SAMPLES * np.subtract(box[2:], box[:2])
    x, y = np.floor(transform_points(matrix, samples)).astype(int).T
    is_inside = (x >= 0) & (x < owners.shape[1]) & (y >= 0) & (y < owners.shape[0])
    return float((owners[y[is_inside], x[is_inside]] == owner).sum() / len(samples))


def label_indexes(owners: Pixels, faces: list[Face], matrices: list[Matrix]) -> Floats:
    rows = []
    for owner, (face, matrix) in enumerate(zip(faces, matrices, strict=True), 1):
        for rank_box, suit_box in face.indexes:
            rank_visibility = measure_visibility(owners, owner, matrix, rank_box)
            if rank_visibility == 0:
                continue
            # Part of a suit symbol identifies it more often than part of a rank does.
            suit_visibility = 1.5 * measure_visibility(owners, owner, matrix, suit_box)
            x = (suit_box[0] + suit_box[2]) / 2
            top, bottom = transform_points(matrix, np.array([[x, rank_box[1]], [x, suit_box[3]]]))
            visibility = min(rank_visibility, suit_visibility)
            rows.append([*(top + bottom) / 2, *(bottom - top), face.card_index, visibility])
    return np.array(rows, np.float32).reshape(-1, 6)


def bend_scene(rng: Generator, scene: Scene, index_length: float) -> Scene:
    """Apply a smooth displacement field, which curves the cards."""
    height, width = scene.pixels.shape[:2]
    cell_count = int(np.clip(width / index_length / 2.5, 3, 12))
    amplitude = rng.uniform(0.01, 0.06) * width / cell_count
    shift_x, shift_y = (
        sample_smooth_noise(rng, (width, height), cell_count, cell_count) * amplitude for _ in "xy"
    )
    source_x = shift_x + np.arange(width, dtype=np.float32)
    source_y = shift_y + np.arange(height, dtype=np.float32)[:, None]
    pixels = cv2.remap(
        scene.pixels, source_x, source_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
    ends = []
    for sign in (-0.5, 0.5):
        source = destination = scene.labels[:, :2] + sign * scene.labels[:, 2:4]
        for _ in range(3):
            x, y = np.clip(destination, 0, (width - 1, height - 1)).astype(int).T
            destination = source - np.stack([shift_x[y, x], shift_y[y, x]], axis=1)
        ends.append(destination)
    labels = np.hstack([(ends[0] + ends[1]) / 2, ends[1] - ends[0], scene.labels[:, 4:]])
    return Scene(np.asarray(pixels), labels.astype(np.float32))


def render_hand(
    rng: Generator,
    assets: Assets,
    design: DeckDesign,
    faces: list[Face],
    size: tuple[int, int],
    is_cropped: bool,
) -> Scene:
    """Render faces, of which there is at least one, in an image of size (width, height)."""
    matrices, is_held = arrange_cards(rng, design, len(faces))
    view = sample_view(rng, design, matrices, np.array(size, np.float64), is_cropped)
    matrices = [view @ matrix for matrix in matrices]
    corners = transform_points(matrices[len(matrices) // 2], CARD_CORNERS)
    scale = float(np.linalg.norm(corners[2] - corners[0]) / np.hypot(CARD_WIDTH, CARD_HEIGHT))
    image = render_background(rng, assets, *size)
    owners = np.zeros(image.shape[:2], np.uint8)
    skin_color = sample_skin_color(rng)
    for _ in range(4 * is_held):
        ends = np.array([[160, 750], rng.uniform((-200, 150), (500, 450))])
        ends = transform_points(matrices[len(matrices) // 2], ends)
        draw_finger(image, ends, 100 * scale, skin_color, None)

    brightness, opacity = render_card_masks(rng)
    paper_color = np.array([1, rng.uniform(0.95, 1), rng.uniform(0.86, 1)])
    brightness_rgb = cv2.merge([(brightness * gain).astype(np.uint8) for gain in paper_color])
    shade_range = rng.uniform(0, 0.2)
    for owner, (face, matrix) in enumerate(zip(faces, matrices, strict=True), 1):
        margins = (SHADOW_MARGIN,) * 4
        padded = cv2.copyMakeBorder(face.pixels, *margins, cv2.BORDER_REPLICATE)
        shade = (1 - shade_range * rng.random()) / 255
        texture = cv2.cvtColor(
            cv2.multiply(padded, brightness_rgb, scale=shade), cv2.COLOR_RGB2RGBA
        )
        texture[..., 3] = opacity
        draw_card(image, owners, owner, np.asarray(texture), matrix, scale)
    if is_held or rng.random() < 0.1:
        ends = rng.uniform([[-100, 600], [20, 200]], [[400, 700], [220, 420]])
        thickness = rng.uniform(85, 125) * scale
        draw_finger(image, transform_points(matrices[-1], ends), thickness, skin_color, owners)

    scene = Scene(image, label_indexes(owners, faces, matrices))
    index_length = design.index_length * scale
    if rng.random() < 0.5:
        scene = bend_scene(rng, scene, index_length)
    return Scene(apply_camera(rng, scene.pixels, index_length), scene.labels)


def render_scene(rng: Generator, assets: Assets, size: tuple[int, int], is_cropped: bool) -> Scene:
    """Render a random hand, or at times no card. is_cropped lets the frame cut the hand."""
    design = sample_design(rng, assets)
    kind = rng.random()
    if kind < 0.04:
        pixels = apply_camera(rng, render_background(rng, assets, *size), 40)
        return Scene(pixels, np.zeros((0, 6), np.float32))
    count = 13 if rng.random() < 0.65 else int(rng.integers(1, 18))
    card_indexes = rng.permutation(52)[:count]
    if rng.random() < 0.4:
        card_indexes.sort()
    unlabelled_share = 1 if kind < 0.07 else 0.25 if kind < 0.25 else 0
    faces = [
        render_unlabelled_face(rng, assets, design)
        if rng.random() < unlabelled_share
        else render_face(rng, assets, design, int(card_index))
        for card_index in card_indexes
    ]
    return render_hand(rng, assets, design, faces, size, is_cropped)
