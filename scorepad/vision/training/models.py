"""The networks in PyTorch. scorepad/vision/network.py runs the same layers in NumPy."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from scorepad.vision.network import CONTRAST_FLOOR, CROP_HEIGHT, CROP_WIDTH


class ConvolutionBlock(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int = 1, size: int = 3) -> None:
        super().__init__()
        self.convolution = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
        self.normalization = nn.BatchNorm2d(outputs)

    def forward(self, features: Tensor) -> Tensor:
        return functional.relu(self.normalization(self.convolution(features)), inplace=True)


def upsample_features(features: Tensor) -> Tensor:
    with torch.autocast(features.device.type, enabled=False):
        return functional.interpolate(features, scale_factor=2)


class Detector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.down2 = ConvolutionBlock(3, 16, stride=2)
        self.down4 = ConvolutionBlock(16, 32, stride=2)
        self.fine = ConvolutionBlock(32, 32)
        self.down8 = ConvolutionBlock(32, 48, stride=2)
        self.medium1 = ConvolutionBlock(48, 48)
        self.medium2 = ConvolutionBlock(48, 48)
        self.down16 = ConvolutionBlock(48, 80, stride=2)
        self.coarse1 = ConvolutionBlock(80, 80)
        self.coarse2 = ConvolutionBlock(80, 80)
        self.up8 = ConvolutionBlock(80, 48, size=1)
        self.merge8 = ConvolutionBlock(48, 48)
        self.up4 = ConvolutionBlock(48, 32, size=1)
        self.merge4 = ConvolutionBlock(32, 24)
        self.head = nn.Conv2d(24, 6, 1)
        assert self.head.bias is not None
        nn.init.constant_(self.head.bias[:1], -4)

    def forward(self, images: Tensor) -> Tensor:
        fine = self.fine(self.down4(self.down2(images - 0.5)))
        medium = self.down8(fine)
        medium = medium + self.medium2(self.medium1(medium))
        coarse = self.down16(medium)
        coarse = coarse + self.coarse2(self.coarse1(coarse))
        medium = self.merge8(medium + upsample_features(self.up8(coarse)))
        outputs: Tensor = self.head(self.merge4(fine + upsample_features(self.up4(medium))))
        return outputs.float()


class Classifier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = ConvolutionBlock(3, 24)
        self.down2 = ConvolutionBlock(24, 48, stride=2)
        self.residual2 = ConvolutionBlock(48, 48)
        self.down4 = ConvolutionBlock(48, 96, stride=2)
        self.residual4 = ConvolutionBlock(96, 96)
        self.down8 = ConvolutionBlock(96, 128, stride=2)
        self.residual8 = ConvolutionBlock(128, 128)
        self.hidden = nn.Linear(128 * (CROP_HEIGHT // 8) * (CROP_WIDTH // 8), 192)
        self.head = nn.Linear(192, 22)

    def forward(self, crops: Tensor) -> Tensor:
        deviation, mean = torch.std_mean(crops, dim=(1, 2, 3), correction=0, keepdim=True)
        features = self.down2(self.stem((crops - mean) / (deviation + CONTRAST_FLOOR)))
        features = self.down4(features + self.residual2(features))
        features = self.down8(features + self.residual4(features))
        features = (features + self.residual8(features)).permute(0, 2, 3, 1).flatten(1)
        features = functional.dropout(features, 0.1, self.training)
        outputs: Tensor = self.head(functional.relu(self.hidden(features)))
        return outputs.float()


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.detector = Detector()
        self.classifier = Classifier()
