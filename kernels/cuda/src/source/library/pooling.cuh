// Pooling and its gradient, one result at a time.

template <class I> struct PoolAxis {
    I input, output, window, stride, padding;

    // The input positions that window `at` covers.
    __device__ I first(I at) const { return maximum<I>(at * stride - padding, 0); }
    __device__ I end(I at) const { return minimum<I>(at * stride - padding + window, input); }
    __device__ I count(I at, bool with_padding) const {
        return with_padding ? minimum<I>(window, input + 2 * padding - at * stride) : end(at) - first(at);
    }

    // The windows that cover an input position.
    __device__ I first_window(I at) const { return at + padding < window ? 0 : (at + padding - window) / stride + 1; }
    __device__ I end_window(I at) const { return minimum<I>((at + padding) / stride + 1, output); }
};

template <class I> struct Pooling {
    PoolAxis<I> down, across;

    __device__ I inputs() const { return down.input * across.input; }
    __device__ I outputs() const { return down.output * across.output; }

    // Where a window's greatest element lies in its plane, or -1 if the window is empty.
    template <class T> __device__ I winner(const T* plane, I row, I column) const {
        I best = -1;
        for (I r = down.first(row); r < down.end(row); r++) {
            for (I c = across.first(column); c < across.end(column); c++) {
                if (best < 0 || ArgMax::beats(plane[r * across.input + c], plane[best])) best = r * across.input + c;
            }
        }
        return best;
    }
};

template <class T, class I> __device__ T max_pool(const Pooling<I>& p, I i, const T* x) {
    const T* plane = x + i / p.outputs() * p.inputs();
    const I best = p.winner(plane, i % p.outputs() / p.across.output, i % p.across.output);
    return best < 0 ? T(0) : plane[best];
}

template <bool PADDED, class T, class I> __device__ T average_pool(const Pooling<I>& p, I i, const T* x) {
    const T* plane = x + i / p.outputs() * p.inputs();
    const I row = i % p.outputs() / p.across.output, column = i % p.across.output;
    if (p.down.count(row, false) <= 0 || p.across.count(column, false) <= 0) return T(0);
    T sum = 0;
    for (I r = p.down.first(row); r < p.down.end(row); r++) {
        T line = 0;
        for (I c = p.across.first(column); c < p.across.end(column); c++) line += plane[r * p.across.input + c];
        sum += line;
    }
    return sum / (T(p.down.count(row, PADDED)) * T(p.across.count(column, PADDED)));
}

// Sums `share(gradient, row, column)` over the windows that cover input `i`.
template <class T, class I, class Weigh> __device__ T from_windows(const Pooling<I>& p, I i, const T* dy, Weigh share) {
    const T* plane = dy + i / p.inputs() * p.outputs();
    const I r = i % p.inputs() / p.across.input, c = i % p.across.input;
    T sum = 0;
    for (I row = p.down.first_window(r); row < p.down.end_window(r); row++) {
        for (I column = p.across.first_window(c); column < p.across.end_window(c); column++) {
            sum += share(plane[row * p.across.output + column], row, column);
        }
    }
    return sum;
}

template <class T, class I> __device__ T max_pool_gradient(const Pooling<I>& p, I i, const T* dy, const T* x) {
    const I at = i % p.inputs();
    return from_windows(p, i, dy, [&](T gradient, I row, I column) {
        return p.winner(x + (i - at), row, column) == at ? gradient : T(0);
    });
}

template <bool PADDED, class T, class I> __device__ T average_pool_gradient(const Pooling<I>& p, I i, const T* dy) {
    return from_windows(p, i, dy, [&](T gradient, I row, I column) {
        return gradient / (T(p.down.count(row, PADDED)) * T(p.across.count(column, PADDED)));
    });
}
