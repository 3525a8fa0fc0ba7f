// Matrix products in tiles, and convolutions as products whose operands are gathered.

// `batch` products of [m, k] by [k, n], each summed in `parts` that are `chunk` long.
template <class I> struct Product {
    I batch, m, n, k, parts, chunk;
};

// A block takes TILE by TILE results, and each thread 4 by 4 of them, 16 apart. `a_along_k` says that neighbours in
// memory are neighbours along k, so that neighbouring threads load them.
template <class T, class I, class A, class B, class Finish>
__device__ void multiply_tiles(const Product<I>& s, bool a_along_k, bool b_along_k, A a, B b, Finish finish) {
    constexpr int DEPTH = 16;
    static_assert(TILE == 64 && THREADS == 256, "the threads' shares assume these");
    __shared__ T left[DEPTH][TILE + 1], right[DEPTH][TILE + 1];
    const int thread = threadIdx.x, x = thread % 16, y = thread / 16;
    const I across = (s.n + TILE - 1) / TILE, down = (s.m + TILE - 1) / TILE;
    for (I task = blockIdx.x; task < s.parts * s.batch * down * across; task += gridDim.x) {
        const I first_column = task % across * TILE, first_row = task / across % down * TILE;
        const I matrix = task / across / down % s.batch, part = task / across / down / s.batch;
        const I end = minimum<I>(s.k, (part + 1) * s.chunk);
        T sums[4][4] = {};
        for (I start = part * s.chunk; start < end; start += DEPTH) {
            for (int cell = thread; cell < DEPTH * TILE; cell += THREADS) {
                int depth = a_along_k ? cell % DEPTH : cell / TILE, line = a_along_k ? cell / DEPTH : cell % TILE;
                bool inside = start + depth < end && first_row + line < s.m;
                left[depth][line] = inside ? a(matrix, first_row + line, start + depth) : T(0);
                depth = b_along_k ? cell % DEPTH : cell / TILE, line = b_along_k ? cell / DEPTH : cell % TILE;
                inside = start + depth < end && first_column + line < s.n;
                right[depth][line] = inside ? b(matrix, start + depth, first_column + line) : T(0);
            }
            __syncthreads();
#pragma unroll 4
            for (int depth = 0; depth < DEPTH; depth++) {
#pragma unroll
                for (int cell = 0; cell < 16; cell++) {
                    T& sum = sums[cell / 4][cell % 4];
                    sum = fma(left[depth][y + cell / 4 * 16], right[depth][x + cell % 4 * 16], sum);
                }
            }
            __syncthreads();
        }
        // A copy that a loop may index, so that the sums stay in registers and `finish` is compiled once.
        T results[16];
#pragma unroll
        for (int cell = 0; cell < 16; cell++) results[cell] = sums[cell / 4][cell % 4];
#pragma unroll 1
        for (int cell = 0; cell < 16; cell++) {
            const I row = first_row + y + cell / 4 * 16, column = first_column + x + cell % 4 * 16;
            if (row < s.m && column < s.n) finish(part * s.batch * s.m * s.n, matrix, row, column, results[cell]);
        }
    }
}

template <class I> struct Strides {
    I matrix, row, column;
};

// In each routine, `finish(i, value)` gets result `i`. With several parts, those of each follow the last one's.
template <class T, class I, class Finish>
__device__ void matmul(const Product<I>& s, const Strides<I>& of_a, const Strides<I>& of_b, const T* a, const T* b, Finish finish) {
    multiply_tiles<T>(
        s, of_a.column == 1, of_b.row == 1,
        [&](I matrix, I row, I p) { return a[matrix * of_a.matrix + row * of_a.row + p * of_a.column]; },
        [&](I matrix, I p, I column) { return b[matrix * of_b.matrix + p * of_b.row + column * of_b.column]; },
        [&](I first, I matrix, I row, I column, T value) { finish(first + (matrix * s.m + row) * s.n + column, value); });
}

template <class I> struct Axis {
    I input, output, window, stride, padding, dilation;

    // The input position under a tap of a window, or -1 in the padding.
    __device__ I source(I at, I tap) const {
        const I position = at * stride + tap * dilation - padding;
        return position >= 0 && position < input ? position : -1;
    }

    // The window that has this tap over an input position, or -1 if none has.
    __device__ I target(I at, I tap) const {
        const I start = at + padding - tap * dilation;
        return start >= 0 && start % stride == 0 && start / stride < output ? start / stride : -1;
    }
};

// Each group is one product. `ins` and `outs` count a group's channels.
template <class I> struct Convolution {
    I groups, ins, outs;
    Axis<I> down, across;

    __device__ I taps() const { return down.window * across.window; }
    __device__ I inputs() const { return down.input * across.input; }
    __device__ I outputs() const { return down.output * across.output; }

    // A `pixel` counts through the images and then their positions, and a `weight` through the channels and then taps.
    __device__ I in_x(I group, I channel, I pixel) const {
        return ((pixel / inputs() * groups + group) * ins + channel) * inputs() + pixel % inputs();
    }
    __device__ I in_y(I group, I filter, I pixel) const {
        return ((pixel / outputs() * groups + group) * outs + filter) * outputs() + pixel % outputs();
    }
    __device__ I in_w(I group, I filter, I weight) const { return (group * outs + filter) * ins * taps() + weight; }

    template <class T> __device__ T under(const T* x, I group, I weight, I pixel) const {
        const I tap = weight % taps(), at = pixel % outputs();
        const I row = down.source(at / across.output, tap / across.window);
        const I column = across.source(at % across.output, tap % across.window);
        if (row < 0 || column < 0) return T(0);
        return x[((pixel / outputs() * groups + group) * ins + weight / taps()) * inputs() + row * across.input + column];
    }
};

template <class T, class I, class Finish>
__device__ void convolve(const Product<I>& s, const Convolution<I>& c, const T* x, const T* w, Finish finish) {
    multiply_tiles<T>(
        s, true, false,
        [&](I group, I filter, I weight) { return w[c.in_w(group, filter, weight)]; },
        [&](I group, I weight, I pixel) { return c.under(x, group, weight, pixel); },
        [&](I first, I group, I filter, I pixel, T value) { finish(first + c.in_y(group, filter, pixel), value); });
}

// Here k counts through the filters and then the taps.
template <class T, class I, class Finish>
__device__ void input_gradient(const Product<I>& s, const Convolution<I>& c, const T* dy, const T* w, Finish finish) {
    multiply_tiles<T>(
        s, true, false,
        [&](I group, I channel, I p) { return w[c.in_w(group, p / c.taps(), channel * c.taps() + p % c.taps())]; },
        [&](I group, I p, I pixel) {
            const I tap = p % c.taps(), at = pixel % c.inputs();
            const I row = c.down.target(at / c.across.input, tap / c.across.window);
            const I column = c.across.target(at % c.across.input, tap % c.across.window);
            if (row < 0 || column < 0) return T(0);
            return T(dy[c.in_y(group, p / c.taps(), pixel / c.inputs() * c.outputs() + row * c.across.output + column)]);
        },
        [&](I first, I group, I channel, I pixel, T value) { finish(first + c.in_x(group, channel, pixel), value); });
}

template <class T, class I, class Finish>
__device__ void weight_gradient(const Product<I>& s, const Convolution<I>& c, const T* dy, const T* x, Finish finish) {
    multiply_tiles<T>(
        s, true, true,
        [&](I group, I filter, I pixel) { return dy[c.in_y(group, filter, pixel)]; },
        [&](I group, I pixel, I weight) { return c.under(x, group, weight, pixel); },
        [&](I first, I group, I filter, I weight, T value) { finish(first + c.in_w(group, filter, weight), value); });
}

template <class T, class I> __device__ T sum_parts(const T* partials, I parts, I len, I i) {
    T sum = partials[i];
    for (I part = 1; part < parts; part++) sum += partials[part * len + i];
    return sum;
}
