"""Well-known networks, with or without trained weights."""

from mxnet.gluon.model_zoo import model_store, vision
from mxnet.gluon.model_zoo.vision import get_model

__all__ = ["get_model", "model_store", "vision"]
