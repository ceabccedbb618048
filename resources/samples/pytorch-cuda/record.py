"""Records this sample: three training steps of a small network with random weights, on a CUDA GPU.

usage: python3 record.py OUTPUT.pt.trace.json.gz
"""
import sys

import torch
from torch import Tensor, nn
from torch.profiler import ProfilerActivity, profile, schedule


@torch.compile
def gate(x: Tensor) -> Tensor:
    return torch.sigmoid(x) * torch.relu(x) + 1


class Block(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.conv = nn.Conv2d(channels, channels, 3, padding=1)
        self.norm = nn.BatchNorm2d(channels)

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu(self.norm(self.conv(x)) + x)


class Net(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Conv2d(3, 64, 5, stride=2, padding=2)
        self.blocks = nn.Sequential(Block(64), Block(64))
        self.head = nn.Linear(64, 10)

    def forward(self, x: Tensor) -> Tensor:
        features = gate(self.blocks(self.stem(x)))
        return self.head(features.mean((2, 3)))


def train_step(net: Net, optimizer: torch.optim.Optimizer, images: Tensor, labels: Tensor) -> None:
    loss = nn.functional.cross_entropy(net(images.cuda(non_blocking=True)), labels)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    torch.cuda.synchronize()


def main() -> None:
    net = Net().cuda()
    optimizer = torch.optim.SGD(net.parameters(), lr=0.01)
    images = torch.randn(128, 3, 160, 160).pin_memory()
    labels = torch.randint(10, (128,), device="cuda")
    with profile(activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA], schedule=schedule(wait=3, warmup=2, active=3),
                 record_shapes=True, with_stack=True, profile_memory=True,
                 on_trace_ready=lambda done: done.export_chrome_trace(sys.argv[1])) as profiler:
        for _ in range(8):
            train_step(net, optimizer, images, labels)
            profiler.step()


if __name__ == "__main__":
    main()
