// Reductions. A block is `lanes` threads along the reduced axis for each of `THREADS / lanes` results.

// `at` is the value's position along the axis, or -1 if there is none yet. Only the Arg reductions keep it.
template <class T> struct Partial {
    T value;
    int64 at;
};

struct Sum {
    template <class T> __device__ static T start() { return T(0); }
    template <class T> __device__ static Partial<T> merge(Partial<T> a, Partial<T> b) { return {add(a.value, b.value), 0}; }
};

struct Prod {
    template <class T> __device__ static T start() { return T(1); }
    template <class T> __device__ static Partial<T> merge(Partial<T> a, Partial<T> b) { return {multiply(a.value, b.value), 0}; }
};

struct Max {
    template <class T> __device__ static T start() { return least<T>(); }
    template <class T> __device__ static Partial<T> merge(Partial<T> a, Partial<T> b) { return {maximum(a.value, b.value), 0}; }
};

struct Min {
    template <class T> __device__ static T start() { return greatest<T>(); }
    template <class T> __device__ static Partial<T> merge(Partial<T> a, Partial<T> b) { return {minimum(a.value, b.value), 0}; }
};

template <bool GREATEST> struct Arg {
    template <class T> __device__ static T start() { return T(0); }
    template <class T> __device__ static bool beats(T a, T b) { return b == b && (a != a || (GREATEST ? a > b : a < b)); }
    template <class T> __device__ static Partial<T> merge(Partial<T> a, Partial<T> b) {
        if (a.at < 0 || b.at < 0) return a.at < 0 ? b : a;
        return beats(a.value, b.value) ? a : beats(b.value, a.value) ? b : a.at < b.at ? a : b;
    }
};
using ArgMax = Arg<true>;
using ArgMin = Arg<false>;

// Folds [outer, extent, inner] into [outer, parts, inner], where a part is `chunk` long.
template <class I> struct Folding {
    I outer, extent, inner, parts, chunk, lanes;
    // How far apart the threads of one result are: 1, or else the number of results in a block.
    I lane_step;
};

// What one thread does in one task: elements `origin + e * inner`, for `e` from `first` to `end` in steps of `lanes`.
template <class I> struct Share {
    I lane, origin, first, end, result;
    bool writes;
};

template <class I> __device__ Share<I> share_of(const Folding<I>& f, I task) {
    const I thread = threadIdx.x, width = THREADS / f.lanes;
    const I lane = thread / f.lane_step % f.lanes, column = f.lane_step == 1 ? thread / f.lanes : thread % width;
    const I part = task % f.parts, result = task / f.parts * width + column;
    if (result >= f.outer * f.inner) return {lane, 0, 0, 0, 0, false};
    const I slab = result / f.inner, rest = result % f.inner;
    const I end = minimum<I>(f.extent, (part + 1) * f.chunk);
    return {lane, slab * f.extent * f.inner + rest, part * f.chunk + lane, end, (slab * f.parts + part) * f.inner + rest, lane == 0};
}

// One for each type, however many reductions a kernel has.
template <class T> __device__ Partial<T>* fold_cells() {
    __shared__ Partial<T> cells[THREADS];
    return cells;
}

// Every thread of the block must call it. Lane 0 gets the result.
template <class Op, class T, class I> __device__ Partial<T> fold_lanes(const Folding<I>& f, I lane, Partial<T> mine) {
    Partial<T>* cell = fold_cells<T>() + threadIdx.x;
    *cell = mine;
    __syncthreads();
    for (I span = f.lanes / 2; span > 0; span /= 2) {
        if (lane < span) *cell = mine = Op::merge(mine, cell[span * f.lane_step]);
        __syncthreads();
    }
    return mine;
}
