"""A training loop for Gluon, which handlers of its events extend."""

from _gradbook_unsupported import missing_from
from mxnet.gluon.contrib.estimator.batch_processor import *  # noqa: F403
from mxnet.gluon.contrib.estimator.estimator import *  # noqa: F403
from mxnet.gluon.contrib.estimator.event_handler import *  # noqa: F403

__getattr__ = missing_from(__name__)
