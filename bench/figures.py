"""Times drawing figures, from the first call to the file's bytes. It runs with gradbook and with matplotlib."""

import io
import sys
import time

import matplotlib
import numpy as np

matplotlib.use("agg")
import matplotlib.pyplot as plt  # noqa: E402

random = np.random.default_rng(0)
noise, images = random.normal(size=(2, 1_000_000)), random.random((18, 28, 28))
x, y = np.meshgrid(np.linspace(-3, 3, 200), np.linspace(-3, 3, 200))
heights = np.sin(x * y)
losses = random.random((3, 100)).tolist()


def training_curves(figure):
    axes = figure.gca()
    for values, style in zip(losses, ("-", "m--", "g-."), strict=True):
        axes.plot(range(100), values, style)
    axes.set(xlabel="epoch", xlim=(0, 100))
    axes.legend(["train loss", "train acc", "test acc"])
    axes.grid()


def eighteen_images(figure):
    for axes, image in zip(figure.subplots(2, 9).flat, images, strict=True):
        axes.imshow(image)
        axes.axis("off")


CASES = {
    "training curves": training_curves,
    "18 images": eighteen_images,
    "filled contours": lambda figure: figure.colorbar(figure.gca().contourf(x, y, heights)),
    "surface": lambda figure: figure.add_subplot(projection="3d").plot_surface(x, y, heights, cmap="viridis"),
    "line, 1e6 points": lambda figure: figure.gca().plot(noise[0]),
    "scatter, 1e6 points": lambda figure: figure.gca().scatter(*noise),
}


def drawn(draw, format):
    start, figure, file = time.process_time(), plt.figure(), io.BytesIO()
    draw(figure)
    figure.savefig(file, format=format, bbox_inches="tight")
    plt.close(figure)
    return time.process_time() - start, len(file.getvalue())


repeats = int(sys.argv[1]) if len(sys.argv) > 1 else 3
for name, draw in CASES.items():
    for format in ("svg", "png"):
        seconds, size = min(drawn(draw, format) for _ in range(1 if "1e6" in name else repeats))
        print(f"{name:20} {format} {seconds * 1e3:9.1f} ms {size / 1e3:9.0f} kB", flush=True)
