"""Train both networks on rendered scenes; write checkpoint.pt and weights.npz."""

import argparse
import math
import os
import time
from pathlib import Path

import torch
from torch import Tensor
from torch.utils.data import DataLoader

from scorepad.vision.training.assets import load_assets, split_assets
from scorepad.vision.training.dataset import ReplayBuffer, SceneDataset
from scorepad.vision.training.export import export_weights
from scorepad.vision.training.losses import (
    compute_classifier_loss,
    compute_detector_loss,
    sample_crops,
    sample_label_poses,
    sample_peak_poses,
)
from scorepad.vision.training.models import Model

LOG_INTERVAL = 500


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets_file", type=Path)
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=20000)
    parser.add_argument(
        "--timeout", type=float, default=math.inf, help="seconds; shortens the schedule to fit"
    )
    parser.add_argument("--batch-size", type=int, default=48)
    parser.add_argument("--scene-size", type=int, default=448, help="pixels, a multiple of 16")
    parser.add_argument("--peak-crops", type=int, default=12, help="crops a scene, at detections")
    parser.add_argument("--label-crops", type=int, default=14, help="crops a scene, at labels")
    parser.add_argument("--warmup-steps", type=int, default=200)
    parser.add_argument("--scenes-per-step", type=int, default=6, help="newly rendered scenes")
    parser.add_argument("--buffer-size", type=int, default=5000, help="scenes kept for replay")
    parser.add_argument("--learning-rate", type=float, default=3e-3)
    parser.add_argument("--workers", type=int, default=max(1, (os.cpu_count() or 1) - 1))
    parser.add_argument("--checkpoint", type=Path, help="initial weights")
    return parser.parse_args()


def compute_losses(
    model: Model, images: Tensor, labels: Tensor, arguments: argparse.Namespace
) -> Tensor:
    """Return the detector's loss, the classifier's loss and the classifier's accuracy."""
    mixed_precision = torch.autocast(images.device.type, torch.bfloat16, enabled=images.is_cuda)
    with mixed_precision:
        detections = model.detector(images)
    with torch.no_grad():
        peak_poses = sample_peak_poses(detections, arguments.peak_crops)
        poses = zip(peak_poses, sample_label_poses(labels, arguments.label_crops), strict=True)
        centers, axes = (torch.cat(pair, 1) for pair in poses)
        crops = sample_crops(images, centers, axes)
    with mixed_precision:
        outputs = model.classifier(crops)
    classifier_loss, accuracy = compute_classifier_loss(outputs, labels, centers, axes)
    return torch.stack([compute_detector_loss(detections, labels), classifier_loss, accuracy])


def train_model(arguments: argparse.Namespace) -> Model:
    torch.manual_seed(arguments.seed)
    torch.backends.cudnn.benchmark = True
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    assets, _ = split_assets(load_assets(arguments.assets_file))
    loader = DataLoader(
        SceneDataset(assets, arguments.seed, arguments.scene_size),
        batch_size=arguments.scenes_per_step,
        num_workers=arguments.workers,
        pin_memory=device.type == "cuda",
        prefetch_factor=4,
    )
    scenes = iter(loader)
    model = Model()
    if arguments.checkpoint:
        model.load_state_dict(torch.load(arguments.checkpoint, "cpu"))
    model.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    groups = [
        {"params": [p for p in model.parameters() if p.ndim > 1], "weight_decay": 0.05},
        {"params": [p for p in model.parameters() if p.ndim == 1], "weight_decay": 0},
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=device.type == "cuda")
    buffer = ReplayBuffer(arguments.buffer_size, arguments.scene_size, device)
    totals = torch.zeros(3, device=device)
    start_time = time.monotonic()
    rendering_seconds = 0.0
    for step in range(1, arguments.steps + 1):
        step_start_time = time.monotonic()
        elapsed = step_start_time - start_time
        progress = max((step - 1) / arguments.steps, elapsed / arguments.timeout)
        if progress >= 1:
            break
        schedule = min(step / arguments.warmup_steps, 1, (1 - progress) / 0.7)
        for group in optimizer.param_groups:
            group["lr"] = arguments.learning_rate * schedule
        buffer.add_scenes(*next(scenes))
        rendering_seconds += time.monotonic() - step_start_time
        images, labels = buffer.sample_batch(arguments.batch_size, step % 4)
        losses = compute_losses(model, images, labels, arguments)
        optimizer.zero_grad()
        losses[:2].sum().backward()  # type: ignore[no-untyped-call]
        for network in model.children():
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimizer.step()
        totals += losses.detach()
        if step % LOG_INTERVAL == 0:
            detector_loss, classifier_loss, accuracy = (totals / LOG_INTERVAL).tolist()
            print(
                f"{step=} {elapsed=:.0f} {rendering_seconds=:.0f} {detector_loss=:.3f} "
                f"{classifier_loss=:.3f} {accuracy=:.4f}",
                flush=True,
            )
            totals.zero_()
            torch.save(model.state_dict(), arguments.output_directory / "checkpoint.pt")
    return model


def main() -> None:
    arguments = parse_arguments()
    arguments.output_directory.mkdir(parents=True, exist_ok=True)
    model = train_model(arguments)
    torch.save(model.state_dict(), arguments.output_directory / "checkpoint.pt")
    export_weights(model, arguments.output_directory / "weights.npz")


if __name__ == "__main__":
    main()
