"""What tests of MXNet programs use: comparisons, random arrays, and settings."""

# ruff: noqa: F401, F403
# Tests take these names too from `from mxnet.test_utils import *`.
import os
import sys

import mxnet as mx
import numpy as np
import numpy.random as rnd
import numpy.testing as npt
from _gradbook_unsupported import missing_from as _missing_from

from ..context import Context, current_context
from ..ndarray import array
from ..util import use_np
from .comparisons import *
from .data_sets import *
from .graphs import *
from .optimizers import *
from .settings import *
from .synthetic import *

__getattr__ = _missing_from(__name__)
