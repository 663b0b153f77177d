"""Training targets and losses. Labels have the columns of scenes.Scene.labels."""

from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from scorepad.vision.detection import REFERENCE_LENGTH
from scorepad.vision.network import DETECTOR_STRIDE
from scorepad.vision.sampling import build_crop_grid

MIN_POSITIVE_VISIBILITY = 0.42
MAX_NEGATIVE_VISIBILITY = 0.25


def get_poses(labels: Tensor) -> tuple[Tensor, Tensor]:
    """Return the labels' centers and axes as complex numbers."""
    x, y, axis_x, axis_y = labels[..., :4].unbind(-1)
    return torch.complex(x, y), torch.complex(axis_x, axis_y)


def gather_labels(labels: Tensor, indexes: Tensor) -> Tensor:
    return labels.gather(1, indexes[..., None].expand(-1, -1, labels.shape[2]))


def compute_detector_loss(outputs: Tensor, labels: Tensor) -> Tensor:
    """Return a quality focal loss on Gaussian peaks, plus an L1 loss on the pose near them."""
    cell_count = outputs.shape[2]
    cells = torch.arange(cell_count, device=outputs.device) + 0.5
    sigma = (get_poses(labels)[1].abs() * 0.085 / DETECTOR_STRIDE).clamp(min=0.55)
    distances = (cells - labels[..., :2, None] / DETECTOR_STRIDE).square()
    distances = distances - distances.amin(-1, keepdim=True).clamp(max=0.25)
    profile_x, profile_y = (-distances / (2 * sigma[..., None, None].square())).exp().unbind(2)
    is_positive = labels[..., 5:] >= MIN_POSITIVE_VISIBILITY
    is_ignored = ~is_positive & (labels[..., 5:] > MAX_NEGATIVE_VISIBILITY)
    target, owners = ((profile_y * is_positive)[..., None] * profile_x[..., None, :]).max(1)
    is_counted = ((profile_y * is_ignored).mT @ profile_x < 0.1) | (target > 0.3)
    logits = outputs[:, 0]
    entropy = functional.binary_cross_entropy_with_logits(logits, target, reduction="none")
    focal_loss = entropy * (logits.sigmoid() - target).square() * is_counted

    owner_labels = gather_labels(labels, owners.flatten(1)).reshape(*owners.shape, -1)
    x, y, axis_x, axis_y = owner_labels[..., :4].unbind(-1)
    length = torch.hypot(axis_x, axis_y)
    offset_error = (outputs[:, 1] + cells - x / DETECTOR_STRIDE).abs()
    offset_error = offset_error + (outputs[:, 2] + cells[:, None] - y / DETECTOR_STRIDE).abs()
    pose_error = (
        offset_error * 3 * DETECTOR_STRIDE / length
        + 2 * (outputs[:, 3] - (length / REFERENCE_LENGTH).log()).abs()
        + (outputs[:, 4] - axis_x / length).abs()
        + (outputs[:, 5] - axis_y / length).abs()
    )
    weights = target * (target > 0.25) / length
    pose_loss = (pose_error * weights).sum() / weights.sum().clamp(min=1e-3)
    loss: Tensor = focal_loss.sum() / is_positive.sum().clamp(min=1) + pose_loss
    return loss


def sample_peak_poses(outputs: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Return count of the detector's best peaks. Its false positives are the hard negatives."""
    logits = outputs[:, :1]
    peaks = logits.masked_fill(logits < functional.max_pool2d(logits, 3, 1, 1), -100)
    pool_size = max(8, 2 * count)
    choice = torch.randperm(pool_size, device=outputs.device)[:count]
    cells = peaks.flatten(1).topk(pool_size).indices[:, choice]
    values = outputs.flatten(2).gather(2, cells[:, None].expand(-1, 6, -1))
    x = cells % outputs.shape[3] + 0.5 + values[:, 1]
    y = cells // outputs.shape[3] + 0.5 + values[:, 2]
    length = REFERENCE_LENGTH * values[:, 3].clamp(-2, 2).exp()
    axes = torch.polar(length, torch.atan2(values[:, 5], values[:, 4]))
    return torch.complex(x, y) * DETECTOR_STRIDE, axes


def sample_label_poses(labels: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Return the jittered poses of count random labels, a few of them inverted."""
    weights = (labels[..., 5] + 0.25).clamp(min=1e-6)
    indexes = torch.multinomial(weights, count, replacement=True)
    centers, axes = get_poses(gather_labels(labels, indexes))
    noise = torch.randn(4, *centers.shape, device=labels.device)
    noise = noise * (0.4 + 1.4 * torch.rand_like(noise[0]).square())
    centers = centers + axes * torch.complex(0.06 * noise[0], 0.045 * noise[1])
    axes = axes * torch.polar((0.11 * noise[2]).exp(), 0.14 * noise[3])
    return centers, torch.where(torch.rand_like(noise[0]) < 0.03, -axes, axes)


@cache
def get_crop_grid(device: torch.device) -> Tensor:
    return torch.from_numpy(build_crop_grid()).to(device)


def sample_crops(images: Tensor, centers: Tensor, axes: Tensor) -> Tensor:
    """Crop as scorepad.vision.sampling does, with a random horizontal stretch and shear."""
    grid = get_crop_grid(images.device)
    stretch, shear = torch.randn(2, *centers.shape, 1, 1, device=images.device)
    grid = grid + 0.07 * stretch * grid.real + 0.05j * shear * grid.real
    points = centers[..., None, None] + grid * (axes * -1j)[..., None, None]
    coordinates = torch.view_as_real(points).flatten(1, 2) * (2 / images.shape[3]) - 1
    samples = functional.grid_sample(images, coordinates, "bilinear", "border", False)
    crops = torch.unflatten(functional.avg_pool2d(samples, 2), 2, (centers.shape[1], -1))
    return crops.transpose(1, 2).flatten(0, 1).contiguous(memory_format=torch.channels_last)


def compute_classifier_loss(
    outputs: Tensor, labels: Tensor, centers: Tensor, axes: Tensor
) -> tuple[Tensor, Tensor]:
    """Return the loss and the accuracy for crops taken at centers and axes."""
    distances = (get_poses(labels)[0][:, None] - centers[..., None]).abs()
    nearest = gather_labels(labels, distances.argmin(2)).flatten(0, 1)
    centers, axes = centers.flatten(), axes.flatten()
    label_centers, label_axes = get_poses(nearest)
    offset, log_ratio = (label_centers - centers) / (axes * -1j), (label_axes / axes).log()
    pose = torch.stack([offset.real, offset.imag, log_ratio.real, log_ratio.imag], 1)
    error = torch.stack(
        [pose[:, 0] / 0.17, pose[:, 1] / 0.22, pose[:, 2] / 0.38, pose[:, 3] / 0.55]
    ).abs().amax(0)  # fmt: skip
    is_positive = (error < 1) & (nearest[:, 5] >= MIN_POSITIVE_VISIBILITY)
    is_negative = (error > 1.6) | (nearest[:, 5] <= MAX_NEGATIVE_VISIBILITY)
    # Barely visible indexes train the rank and the suit too, which calibrates their confidence.
    is_readable = (error < 1.3) & (nearest[:, 5] > 0.15)
    ranks, suits = nearest[:, 4].long() % 13, nearest[:, 4].long() // 13
    class_loss = sum(
        functional.cross_entropy(logits, targets, reduction="none", label_smoothing=0.002)
        for logits, targets in ((outputs[:, :13], ranks), (outputs[:, 13:17], suits))
    )
    pose_loss = (outputs[:, 18:] - pose.clamp(-1, 1)).abs().sum(1)
    index_loss = functional.binary_cross_entropy_with_logits(
        outputs[:, 17], is_positive.float(), reduction="none"
    )
    total = (
        (class_loss + pose_loss) * is_readable + index_loss * (is_positive | is_negative)
    ).sum()
    is_correct = (outputs[:, :13].argmax(1) == ranks) & (outputs[:, 13:17].argmax(1) == suits)
    accuracy = (is_correct & is_positive).sum() / is_positive.sum().clamp(min=1)
    return 2 * total / len(outputs), accuracy
