"""`mxnet.mod`: symbols together with their parameters, their training loop and their checkpoints."""

from _gradbook_unsupported import missing_from
from mxnet.module.base_module import BaseModule
from mxnet.module.bucketing_module import BucketingModule
from mxnet.module.module import Module
from mxnet.module.python_module import PythonLossModule, PythonModule
from mxnet.module.sequential_module import SequentialModule

__all__ = ["BaseModule", "BucketingModule", "Module", "PythonLossModule", "PythonModule", "SequentialModule"]
__getattr__ = missing_from(__name__)
