"""A seeded stream of scenes, and a replay buffer that serves augmented batches from it."""

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.utils.data import Dataset

from scorepad.vision.training.assets import Assets
from scorepad.vision.training.scenes import render_scene

MAX_LABEL_COUNT = 40
PADDING_LABEL = (-1000, -1000, 0, 40, 0, -1)


class SceneDataset(Dataset[tuple[Tensor, Tensor]]):
    def __init__(self, assets: Assets, seed: int, scene_size: int) -> None:
        self.scene_size = scene_size
        self.assets = assets
        self.seed = seed

    def __len__(self) -> int:
        return 2**31

    def __getitem__(self, index: int) -> tuple[Tensor, Tensor]:
        cv2.setNumThreads(0)
        rng = np.random.default_rng([self.seed, index])
        scene = render_scene(rng, self.assets, (self.scene_size, self.scene_size), is_cropped=True)
        rows = scene.labels[np.argsort(-scene.labels[:, 5])[:MAX_LABEL_COUNT]]
        labels = np.tile(np.array(PADDING_LABEL, np.float32), (MAX_LABEL_COUNT, 1))
        labels[: len(rows)] = rows
        return torch.from_numpy(scene.pixels), torch.from_numpy(labels)


class ReplayBuffer:
    """The latest scenes, on the training device. Rendering is slower than training."""

    def __init__(self, capacity: int, scene_size: int, device: torch.device) -> None:
        shape = (capacity, scene_size, scene_size, 3)
        self.pixels = torch.empty(shape, dtype=torch.uint8, device=device)
        self.labels = torch.empty((capacity, MAX_LABEL_COUNT, 6), device=device)
        self.added_count = 0

    def add_scenes(self, pixels: Tensor, labels: Tensor) -> None:
        device = self.pixels.device
        indexes = (torch.arange(len(pixels), device=device) + self.added_count) % len(self.pixels)
        self.pixels[indexes] = pixels.to(device, non_blocking=True)
        self.labels[indexes] = labels.to(device, non_blocking=True)
        self.added_count += len(pixels)

    def sample_batch(self, batch_size: int, quarter_turns: int) -> tuple[Tensor, Tensor]:
        """Return images (batch, 3, height, width) from 0 to 1, and their labels."""
        size = min(self.added_count, len(self.pixels))
        indexes = torch.randint(size, (batch_size,), device=self.pixels.device)
        pixels = self.pixels[indexes].rot90(quarter_turns, (1, 2)).contiguous()
        x, y, axis_x, axis_y, card_index, visibility = self.labels[indexes].unbind(-1)
        for _ in range(quarter_turns):
            x, y, axis_x, axis_y = y, pixels.shape[2] - x, axis_y, -axis_x
        labels = torch.stack([x, y, axis_x, axis_y, card_index, visibility], -1)
        return augment_colors(pixels.permute(0, 3, 1, 2) / 255), labels


def augment_colors(images: Tensor) -> Tensor:
    gamma, saturation, gain, haze = torch.randn(4, len(images), 1, 1, 1, device=images.device)
    channel_gains = torch.randn(len(images), 3, 1, 1, device=images.device)
    images = images ** (0.2 * gamma - 0.05).exp()
    images = torch.lerp(images, images.mean(1, keepdim=True), (0.22 * saturation).clamp(max=0.6))
    gains = (0.12 * gain + 0.04 * channel_gains).exp()
    return torch.addcmul(0.04 * haze, images, gains).clamp_(0, 1)
