"""The zoo's networks have MXNet's layers, and its parameters' names and paths."""
import hashlib

from mxnet.gluon.model_zoo import vision

names = "alexnet vgg11 vgg13_bn resnet18_v1 resnet34_v2 resnet50_v1 resnet50_v2 squeezenet1.0 squeezenet1.1 densenet121 inceptionv3 mobilenet0.75 mobilenetv2_0.5"
for name in names.split():
    net = vision.get_model(name, classes=7)
    facts = [[(key, p.shape, p.grad_req) for key, p in net.collect_params().items()], list(net._collect_params_with_prefix()), net]
    print(name, net.name, len(facts[0]), [int(hashlib.md5(str(fact).encode()).hexdigest()[:8], 16) for fact in facts])
