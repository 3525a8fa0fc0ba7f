// cuDNN: computes a convolution or a gradient from its descriptors alone, as cudnn_cnn.h defines them.
#pragma once

#include "state.h"

// Of the algorithms that it lists, only this one is supported, repeatable and modest in its workspace.
constexpr int GOOD_ALGORITHM = 1;
constexpr size_t DNN_WORKSPACE = 3000;

struct Dnn {
    Context *context, *stream;
};

// A filter too, whose n counts the filters and whose c counts one group's channels.
struct Tensor {
    int type, n, c, h, w;

    size_t len() const { return size_t(n) * c * h * w; }
    size_t at(int a, int b, int row, int column) const { return ((size_t(a) * c + b) * h + row) * w + column; }
};

struct Window {
    int pad_h, pad_w, u, v, dilation_h, dilation_w, type, groups, math;
};

struct Candidate {
    int algorithm, status;
    float time;
    size_t memory;
    int deterministic, math, reserved[3];
};

inline void require_convolution(Dnn* handle, const Tensor& x, const Tensor& w, const Tensor& y, const Window& c) {
    uncaptured(handle->context);
    REQUIRE(x.type == c.type && w.type == c.type && y.type == c.type && c.type <= 1);
    REQUIRE(x.n == y.n && x.c == w.c * c.groups && y.c == w.n && w.n % c.groups == 0);
    REQUIRE(y.h == 1 + (x.h + 2 * c.pad_h - ((w.h - 1) * c.dilation_h + 1)) / c.u);
    REQUIRE(y.w == 1 + (x.w + 2 * c.pad_w - ((w.w - 1) * c.dilation_w + 1)) / c.v);
}

inline int list(Dnn* handle, Tensor* x, Tensor* w, Tensor* y, Window* c, int wanted, int* found, Candidate* candidates) {
    require_convolution(handle, *x, *w, *y, *c);
    const Candidate all[] = {{0, 0, 0, 0, false}, {2, 3000, 0, 0, true}, {3, 0, 0, 0, true}, {GOOD_ALGORITHM, 0, 0, 0, true}};
    REQUIRE(wanted >= 4);
    memcpy(candidates, all, sizeof all);
    return *found = fails("cudnnGetAlgorithm") ? 3 : 4, 0;
}

inline int measure(Dnn* handle, Tensor* x, Tensor* w, Tensor* y, Window* c, int algorithm, size_t* bytes) {
    require_convolution(handle, *x, *w, *y, *c);
    return *bytes = algorithm == 3 ? size_t(1) << 40 : DNN_WORKSPACE, 0;
}

struct Operand {
    Tensor shape;
    void* start;
};

// Of x, w and y, operand `result` is summed from the products of the other two.
inline int convolve(Dnn* handle, Operand x, Operand w, Operand y, int result, Window c, int algorithm, void* workspace,
                    size_t bytes, void* alpha, void* beta) {
    require_convolution(handle, x.shape, w.shape, y.shape, c);
    const size_t size = c.type == 0 ? 4 : 8;
    REQUIRE(algorithm == GOOD_ALGORITHM && bytes >= DNN_WORKSPACE);
    REQUIRE((Numbers{alpha, size}.get(0) == 1 && Numbers{beta, size}.get(0) == 0));
    fails("math type " + std::to_string(c.math));
    const double error = fails("cudnnConvolution");
    Context* stream = &uncaptured(handle->stream);
    stream->queue.push_back([=] {
        const Operand all[] = {x, w, y};
        for (const Operand& operand : all) require_operand(*stream, operand.start, operand.shape.len() * size);
        require_operand(*stream, workspace, bytes);
        memset(workspace, 0xff, bytes);
        const Tensor &X = x.shape, &W = w.shape, &Y = y.shape;
        std::vector<double> sums(all[result].shape.len(), error);
        for (size_t i = 0; i < Y.len(); i++) {
            const int column = i % Y.w, row = i / Y.w % Y.h, filter = i / Y.w / Y.h % Y.c, image = i / Y.w / Y.h / Y.c;
            for (int j = 0; j < W.c * W.h * W.w; j++) {
                const int s = j % W.w, r = j / W.w % W.h, channel = j / W.w / W.h;
                const int h = row * c.u - c.pad_h + r * c.dilation_h, v = column * c.v - c.pad_w + s * c.dilation_w;
                if (h < 0 || h >= X.h || v < 0 || v >= X.w) continue;
                const size_t at[] = {X.at(image, filter / (W.n / c.groups) * W.c + channel, h, v), W.at(filter, channel, r, s), i};
                const auto factor = [&](int which) { return Numbers{all[which % 3].start, size}.get(at[which % 3]); };
                sums[at[result]] += factor(result + 1) * factor(result + 2);
            }
        }
        for (size_t i = 0; i < sums.size(); i++) Numbers{all[result].start, size}.set(i, sums[i]);
    });
    return 0;
}

extern "C" {
size_t cudnnGetCudartVersion() { return 13000; }
int cudnnCreate(Dnn** handle) { return *handle = new Dnn{&uncaptured(), nullptr}, 0; }
int cudnnDestroy(Dnn* handle) { return uncaptured(handle->context), delete handle, 0; }
int cudnnSetStream(Dnn* handle, Context* stream) { return handle->stream = stream, 0; }
int cudnnCreateTensorDescriptor(Tensor** tensor) { return *tensor = new Tensor{}, 0; }
int cudnnDestroyTensorDescriptor(Tensor* tensor) { return delete tensor, 0; }
int cudnnCreateFilterDescriptor(Tensor** filter) { return *filter = new Tensor{}, 0; }
int cudnnDestroyFilterDescriptor(Tensor* filter) { return delete filter, 0; }
int cudnnCreateConvolutionDescriptor(Window** window) { return *window = new Window{}, 0; }
int cudnnDestroyConvolutionDescriptor(Window* window) { return delete window, 0; }
int cudnnSetConvolutionGroupCount(Window* window, int groups) { return window->groups = groups, 0; }
int cudnnSetConvolutionMathType(Window* window, int math) { return window->math = math, 0; }

int cudnnSetTensor4dDescriptor(Tensor* tensor, int format, int type, int n, int c, int h, int w) {
    REQUIRE(format == 0);  // NCHW
    return *tensor = {type, n, c, h, w}, 0;
}

int cudnnSetFilter4dDescriptor(Tensor* filter, int type, int format, int k, int c, int h, int w) {
    return cudnnSetTensor4dDescriptor(filter, format, type, k, c, h, w);
}

int cudnnSetConvolution2dDescriptor(Window* window, int pad_h, int pad_w, int u, int v, int dh, int dw, int mode, int type) {
    REQUIRE(mode == 1);  // Cross-correlation
    return *window = {pad_h, pad_w, u, v, dh, dw, type, 1, 0}, 0;
}

int cudnnGetConvolutionForwardAlgorithm_v7(Dnn* h, Tensor* x, Tensor* w, Window* c, Tensor* y, int n, int* found, Candidate* all) {
    return list(h, x, w, y, c, n, found, all);
}

int cudnnGetConvolutionBackwardDataAlgorithm_v7(Dnn* h, Tensor* w, Tensor* dy, Window* c, Tensor* dx, int n, int* found, Candidate* all) {
    return list(h, dx, w, dy, c, n, found, all);
}

int cudnnGetConvolutionBackwardFilterAlgorithm_v7(Dnn* h, Tensor* x, Tensor* dy, Window* c, Tensor* dw, int n, int* found, Candidate* all) {
    return list(h, x, dw, dy, c, n, found, all);
}

int cudnnGetConvolutionForwardWorkspaceSize(Dnn* h, Tensor* x, Tensor* w, Window* c, Tensor* y, int algorithm, size_t* bytes) {
    return measure(h, x, w, y, c, algorithm, bytes);
}

int cudnnGetConvolutionBackwardDataWorkspaceSize(Dnn* h, Tensor* w, Tensor* dy, Window* c, Tensor* dx, int algorithm, size_t* bytes) {
    return measure(h, dx, w, dy, c, algorithm, bytes);
}

int cudnnGetConvolutionBackwardFilterWorkspaceSize(Dnn* h, Tensor* x, Tensor* dy, Window* c, Tensor* dw, int algorithm, size_t* bytes) {
    return measure(h, x, dw, dy, c, algorithm, bytes);
}

int cudnnConvolutionForward(Dnn* h, void* alpha, Tensor* of_x, void* x, Tensor* of_w, void* w, Window* c, int algorithm,
                            void* workspace, size_t bytes, void* beta, Tensor* of_y, void* y) {
    return convolve(h, {*of_x, x}, {*of_w, w}, {*of_y, y}, 2, *c, algorithm, workspace, bytes, alpha, beta);
}

int cudnnConvolutionBackwardData(Dnn* h, void* alpha, Tensor* of_w, void* w, Tensor* of_dy, void* dy, Window* c, int algorithm,
                                 void* workspace, size_t bytes, void* beta, Tensor* of_dx, void* dx) {
    return convolve(h, {*of_dx, dx}, {*of_w, w}, {*of_dy, dy}, 0, *c, algorithm, workspace, bytes, alpha, beta);
}

int cudnnConvolutionBackwardFilter(Dnn* h, void* alpha, Tensor* of_x, void* x, Tensor* of_dy, void* dy, Window* c, int algorithm,
                                   void* workspace, size_t bytes, void* beta, Tensor* of_dw, void* dw) {
    return convolve(h, {*of_x, x}, {*of_dw, dw}, {*of_dy, dy}, 1, *c, algorithm, workspace, bytes, alpha, beta);
}
}
