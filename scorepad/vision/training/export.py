"""Write a model in the format of scorepad/vision/weights.npz."""

from pathlib import Path
from typing import Any

import numpy as np
from torch import nn
from torch.nn.utils import fuse_conv_bn_eval

from scorepad.vision.training.models import ConvolutionBlock, Model


def export_weights(model: Model, path: Path) -> None:
    """Fold each batch normalization into its convolution, and quantize kernels to int8."""
    arrays: dict[str, Any] = {}
    for network_name, network in model.eval().named_children():
        for layer_name, layer in network.named_children():
            if isinstance(layer, ConvolutionBlock):
                layer = fuse_conv_bn_eval(layer.convolution, layer.normalization)
            assert isinstance(layer, nn.Conv2d | nn.Linear)
            assert layer.bias is not None
            kernel = layer.weight.detach().cpu().numpy()
            kernel = kernel.transpose(2, 3, 1, 0) if kernel.ndim == 4 else kernel.T
            scale = np.abs(kernel).reshape(-1, kernel.shape[-1]).max(axis=0) / 127 + 1e-12
            name = f"{network_name}.{layer_name}"
            arrays[f"{name}.kernel"] = np.round(kernel / scale).astype(np.int8, order="C")
            arrays[f"{name}.scale"] = scale
            arrays[f"{name}.bias"] = layer.bias.detach().cpu().numpy()
    np.savez_compressed(path, **arrays)
