// Scatters without atomics, so that sums are repeatable: the updates are sorted by row, and each result looks up its own.
// A key is a row in its high word and an update's number in its low word, so no two are equal.

template <class I> __device__ I count_below(const uint64* sorted, I count, uint64 key) {
    I low = 0;
    for (I high = count; low < high;) {
        const I middle = low + (high - low) / 2;
        if (sorted[middle] < key) low = middle + 1;
        else high = middle;
    }
    return low;
}

// Puts update `i` in its place in its run of `run` keys. A negative row sorts after every real one.
template <class I> __device__ void sort_runs(I i, I count, I run, const int32* rows, uint64* sorted) {
    const auto key = [&](I j) { return uint64(uint32(rows[j])) << 32 | uint64(j); };
    const I first = i - i % run, end = minimum<I>(count, first + run);
    I place = first;
    for (I j = first; j < end; j++) place += key(j) < key(i);
    sorted[place] = key(i);
}

// Puts key `i` in its place in the merger of its run with the neighbouring one.
template <class I> __device__ void merge_runs(I i, I count, I run, const uint64* keys, uint64* merged) {
    const I pair = i - i % (2 * run), other = i - pair < run ? pair + run : pair;
    const I below = other < count ? count_below(keys + other, minimum<I>(run, count - other), keys[i]) : 0;
    merged[pair + i % run + below] = keys[i];
}

template <bool ADD, class T, class I>
__device__ T scatter(I i, I rows, I inner, I count, const uint64* sorted, const T* updates, T value) {
    const uint64 row = i / inner % rows;
    if (row > 0x7fffffffu) return value;
    const T* column = updates + i / inner / rows * count * inner + i % inner;
    const I first = count_below(sorted, count, row << 32);
    for (I j = first; j < count && sorted[j] >> 32 == row; j++) {
        const T update = column[I(uint32(sorted[j])) * inner];
        value = ADD ? add(value, update) : update;
    }
    return value;
}
