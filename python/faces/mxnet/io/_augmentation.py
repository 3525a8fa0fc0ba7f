"""What ImageRecordIter does to its pictures, a batch at a time where their sizes allow."""

from __future__ import annotations

import math
import random
from itertools import chain

from _arrays.engine import NP, Any, ops
from _gradbook_unsupported import reject
from mxnet._dialects import as_array
from mxnet._operators import layers_image
from mxnet.image import pictures

TYPE_CHECKING = False

# fmt: off
_DEFAULTS: dict[str, Any] = {
    "resize": -1, "inter_method": 1, "pad": 0, "fill_value": 255, "rand_crop": False, "min_crop_size": -1,
    "max_crop_size": -1, "random_resized_crop": False, "min_random_area": 1, "max_random_area": 1,
    "min_aspect_ratio": None, "max_aspect_ratio": 0, "rotate": -1, "rotate_list": (), "max_rotate_angle": 0,
    "max_shear_ratio": 0, "min_random_scale": 1, "max_random_scale": 1, "min_img_size": 0, "max_img_size": 1e10,
    "brightness": 0, "contrast": 0, "saturation": 0, "random_h": 0, "random_s": 0, "random_l": 0, "pca_noise": 0,
    "mirror": False, "rand_mirror": False, "mean_r": 0, "mean_g": 0, "mean_b": 0, "std_r": 1, "std_g": 1, "std_b": 1,
    "scale": 1, "max_random_contrast": 0, "max_random_illumination": 0, "seed_aug": None,
}
_WARPING = (
    "rotate", "rotate_list", "max_rotate_angle", "max_shear_ratio", "min_random_scale", "max_random_scale",
    "min_img_size", "max_img_size",
)
_NORMALIZING = (
    "mean_r", "mean_g", "mean_b", "std_r", "std_g", "std_b", "scale", "max_random_contrast", "max_random_illumination",
)
# fmt: on


class Augmentation:
    """Its keywords are MXNet's. It resizes, warps, pads, crops, changes colours, mirrors and normalizes."""

    def __init__(self, data_shape: tuple[int, int, int], **options: Any) -> None:
        reject("ImageRecordIter", {key: value for key, value in options.items() if key not in _DEFAULTS})
        vars(self).update(_DEFAULTS | options)
        self._size, self._draws = (
            (data_shape[2], data_shape[1]),
            random if self.seed_aug is None else random.Random(self.seed_aug),
        )
        spread = 1 - self.max_aspect_ratio, 1 + self.max_aspect_ratio
        self._ratios = spread if self.min_aspect_ratio is None else (self.min_aspect_ratio, self.max_aspect_ratio)
        is_stretched = self._ratios != (1, 1) and not self.random_resized_crop
        self._is_warped = is_stretched or any(options.get(key, _DEFAULTS[key]) != _DEFAULTS[key] for key in _WARPING)
        if not self.random_resized_crop and (self.min_random_area, self.max_random_area) != (1, 1):
            raise ValueError("ImageRecordIter: min_random_area and max_random_area need random_resized_crop")
        if self.min_crop_size > self.max_crop_size:
            raise ValueError("ImageRecordIter: min_crop_size needs a max_crop_size that is at least as great")
        self.is_normalizing = any(getattr(self, key) != _DEFAULTS[key] for key in _NORMALIZING)
        self.mean = as_array([self.mean_r, self.mean_g, self.mean_b][: data_shape[0]], NP, "float32")
        self._std = as_array([self.std_r, self.std_g, self.std_b][: data_shape[0]], NP, "float32")

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def levels(self, decoded: list[Any]) -> Any:
        """A batch of uint8, with the channels last."""
        is_even = not self._is_warped and len({picture.shape for picture in decoded}) == 1
        groups = [decoded] if is_even else [[picture] for picture in decoded]
        batch = self._recoloured(
            ops.concatenate([self._cropped(ops.stack(group, 0, dialect=NP)) for group in groups], 0)
        )
        if self.mirror or self.rand_mirror:
            chosen = self._each(batch, lambda: self.mirror or self._draws.random() < 0.5) > 0
            batch = ops.select(chosen, layers_image.flip_left_right(batch), batch)
        return batch

    def normalized(self, batch: Any) -> Any:
        mean, std = (as_array(values, NP, ctx=batch) for values in (self.mean, self._std))
        gain = self._each(batch, lambda: 1 + self._within(self.max_random_contrast)) if self.max_random_contrast else 1
        lift = (
            self._each(batch, lambda: self._within(self.max_random_illumination)) if self.max_random_illumination else 0
        )
        return ((ops.cast(batch, "float32") - mean) * gain + lift) * (self.scale / std)

    def _within(self, limit: float) -> float:
        return self._draws.uniform(-limit, limit)

    def _each(self, batch: Any, draw: Any) -> Any:
        """A draw, of one number or three, for each picture."""
        return as_array([draw() for _ in range(len(batch))], NP, "float32", batch)._reshape((len(batch), 1, 1, -1))

    def _cropped(self, batch: Any) -> Any:
        if self.resize > 0:
            batch = layers_image.resize(batch, self.resize, True, self.inter_method)
        if self._is_warped:
            batch = self._warped(batch)
        if self.pad > 0:
            batch = ops.pad(batch, (0, 0, *[self.pad] * 4, 0, 0), self.fill_value)
        return layers_image.framed(batch, list(chain(*self._frames(batch))), self._size, self.inter_method)

    def _frames(self, batch: Any) -> list[Any]:
        draws, items = self._draws, range(len(batch))
        if self.random_resized_crop:
            areas = self.min_random_area, self.max_random_area
            return [pictures.random_frame(batch, self._size, areas, self._ratios, draws) for _ in items]
        if self.max_crop_size > 0:
            sides = (draws.randint(max(self.min_crop_size, 1), self.max_crop_size) for _ in items)
            return [pictures.placed_frame(batch, (side, side), draws if self.rand_crop else None) for side in sides]
        *_, w, h = middle = pictures.placed_frame(batch, self._size)
        if not self.rand_crop:
            return [middle]
        # `randint` would take longer than decoding a small picture.
        lefts, tops, draw = batch.shape[2] - w + 1, batch.shape[1] - h + 1, draws.random
        return [(int(draw() * lefts), int(draw() * tops), w, h) for _ in items]

    def _angle(self) -> float:
        listed = self.rotate_list.split(",") if isinstance(self.rotate_list, str) else self.rotate_list
        limit = int(self.max_rotate_angle)
        degrees = (
            self._draws.choice(listed)
            if listed
            else self.rotate
            if self.rotate > 0
            else self._draws.randint(-limit, limit)
        )
        return math.radians(float(degrees))

    def _warped(self, one: Any) -> Any:
        """A batch of one picture, turned, sheared, stretched and scaled about its middle."""
        (height, width), angle, shear = one.shape[1:3], self._angle(), self._within(self.max_shear_ratio)
        scale = self._draws.uniform(self.min_random_scale, self.max_random_scale)
        ratio = 1 if self.random_resized_crop else self._draws.uniform(*self._ratios)
        wide = 2 * scale / (1 + ratio)
        tall, cos, sin = ratio * wide, math.cos(angle), math.sin(angle)
        sides = [max(self.min_img_size, min(self.max_img_size, scale * side)) for side in (height, width)]
        down, across = (ops.sequence(-side / 2, 1, max(int(side), 1), "float32", one, dialect=NP) for side in sides)
        # Each step is undone, to find where a new pixel comes from.
        down = down._reshape((-1, 1))
        across, down = (across - shear * down) / wide, down / tall
        sources = (cos * across - sin * down, width), (sin * across + cos * down, height)
        grid = ops.stack([(2 * offset + 1) / max(side - 1, 1) for offset, side in sources], 0)
        planes = ops.transpose(ops.cast(one, "float32"), (0, 3, 1, 2)) - self.fill_value
        return _as_levels(ops.transpose(ops.grid_sample(planes, grid[None]), (0, 2, 3, 1)) + self.fill_value)

    def _recoloured(self, batch: Any) -> Any:
        for change in self._draws.sample(["brightness", "contrast", "saturation"], 3):
            if spread := getattr(self, change):
                amounts = self._each(batch, lambda spread=spread: 1 + self._within(spread))
                batch = ops.adjust_colour(batch, change, amounts._reshape(-1))
        if self.random_h or self.random_s or self.random_l:
            limits = self.random_h, self.random_s, self.random_l
            # Small shifts are a little likelier than large ones.
            shifts = self._each(
                batch, lambda: [int(self._within(0.2 * each) + self._within(0.8 * each)) for each in limits]
            )
            batch = _shifted_hsl(batch, *(shifts[..., at : at + 1] for at in range(3)))
        if self.pca_noise > 0:
            alpha = self._each(batch, lambda: [self._draws.gauss(0, self.pca_noise) for _ in range(3)])
            batch = layers_image.lit(batch, alpha._reshape((-1, 3)))
        return batch


def _as_levels(values: Any) -> Any:
    return ops.cast((values + 0.5).clip(0, 255), "uint8")


def _shifted_hsl(batch: Any, hue: Any, saturation: Any, lightness: Any) -> Any:
    """On OpenCV's scales: the hue runs to 180 and the others to 255, and none wraps round."""
    if batch.shape[-1] != 3:
        raise ValueError("ImageRecordIter: random_h, random_s and random_l need colour pictures")
    rgb = ops.cast(batch, "float32") / 255
    red, green, blue = (rgb[..., at : at + 1] for at in range(3))
    most, least = rgb.max(-1, keepdims=True), rgb.min(-1, keepdims=True)
    light, chroma = (most + least) / 2, most - least
    span = ops.maximum(chroma, 1e-6)
    not_red = ops.select(most == green, (blue - red) / span + 2, (red - green) / span + 4)
    sixths = (ops.select(most == red, (green - blue) / span + 6, not_red) % 6 + hue / 30).clip(0, 6)
    vivid = (chroma / ops.maximum(1 - abs(2 * light - 1), 1e-6) + saturation / 255).clip(0, 1)
    light = (light + lightness / 255).clip(0, 1)
    phase = (as_array([0, 8, 4], NP, "float32", batch) + 2 * sixths) % 12
    return _as_levels(
        255 * (light - vivid * ops.minimum(light, 1 - light) * ops.minimum(phase - 3, 9 - phase).clip(-1, 1))
    )
