"""Trains driving.json's network on collect.js's frames: python train.py FOLDER

Writes the recipe and its weights, under TF-Slim's names and layouts, into FOLDER.
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import nn
from torch.nn import functional

RECIPE_PATH = Path(__file__).with_name("driving.json")
RECIPE = json.loads(RECIPE_PATH.read_text())
COMMANDS, ACTIONS, METRICS_WIDTH = 5, 9, 64
EPOCHS, BATCH = 8, 128
# The model takes raw speed, but learns faster from a standardized one.
METRICS_MEAN = torch.tensor([0, 0, 0, 0, 0, 7.0, 2.0])
METRICS_SCALE = torch.tensor([2, 2, 2, 2, 2, 0.7, 0.2])


class CarlaModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.convs = nn.ModuleDict()
        width = RECIPE["image_shape"][2]
        *inner, last = RECIPE["conv_filters"]
        for index, (size, kernel, stride) in enumerate(inner, 1):
            # Equal to SAME padding, since each stride divides its image and is half its kernel.
            padding = [(side - stride) // 2 for side in kernel]
            self.convs[f"conv{index}"] = nn.Conv2d(width, size, kernel, stride, padding)
            width = size
        self.convs["conv_out"] = nn.Conv2d(width, *last)
        self.metrics_out = nn.Linear(COMMANDS + 2, METRICS_WIDTH)
        self.hiddens = nn.ModuleDict()
        width = last[0] + METRICS_WIDTH
        for index, size in enumerate(RECIPE["fcnet_hiddens"], 1):
            self.hiddens[f"fc{index}"] = nn.Linear(width, size)
            width = size
        for layer in [*self.convs.values(), *self.hiddens.values()]:
            nn.init.kaiming_normal_(layer.weight)
        self.fc_out = nn.Linear(width, ACTIONS)

    def forward(self, pixels, metrics):
        vision = pixels.float().sub_(128).div_(128).permute(0, 3, 1, 2)
        for conv in self.convs.values():
            vision = conv(vision).relu_()
        metrics = self.metrics_out((metrics - METRICS_MEAN) * METRICS_SCALE).relu_()
        joined = torch.cat([vision.flatten(1), metrics], 1)
        for hidden in self.hiddens.values():
            joined = hidden(joined).relu_()
        return self.fc_out(joined)

    @torch.no_grad()
    def slim_variables(self):
        layers = {**self.convs, **self.hiddens}
        layers.update(metrics_out=self.metrics_out, fc_out=self.fc_out)
        variables = {}
        for name, layer in layers.items():
            weights, biases = layer.weight, layer.bias
            if layer is self.metrics_out:
                weights = weights * METRICS_SCALE
                biases = biases - weights @ METRICS_MEAN
            weights = weights.permute(2, 3, 1, 0) if name in self.convs else weights.T
            variables[f"{name}/weights"] = weights.contiguous()
            variables[f"{name}/biases"] = biases.contiguous()
        return variables


def main(folder):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    height, width, channels = RECIPE["image_shape"]
    rgba = np.memmap(folder / "images.u8", np.uint8, "r").reshape(-1, height, width, 4)
    images = torch.from_numpy(np.ascontiguousarray(rgba[..., :channels]))
    labels = torch.from_numpy(np.fromfile(folder / "labels.f32", "<f4")).reshape(len(images), -1)
    metrics = torch.cat([functional.one_hot(labels[:, 0].long(), COMMANDS), labels[:, 1:3]], 1)
    advice = labels[:, 3:]

    model = CarlaModel().to(memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    batches = len(images) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 2e-3, EPOCHS * batches, pct_start=0.1)
    for epoch in range(1, EPOCHS + 1):
        agreed = 0
        for rows in torch.randperm(len(images)).split(BATCH)[:batches]:
            logits = model(images[rows], metrics[rows])
            optimizer.zero_grad()
            functional.cross_entropy(logits, advice[rows]).backward()
            optimizer.step()
            schedule.step()
            agreed += (logits.argmax(1) == advice[rows].argmax(1)).sum().item()
        print(f"epoch {epoch}: agrees on {agreed / (batches * BATCH):.1%} of frames", flush=True)
    save_file(model.slim_variables(), folder / RECIPE["weights"])
    shutil.copy(RECIPE_PATH, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
