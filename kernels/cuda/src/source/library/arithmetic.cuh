// What each instruction of the IR computes. It needs no header, since NVRTC is installed without any.

using uint8 = unsigned char;
using int8 = signed char;
using uint16 = unsigned short;
using int16 = short;
using uint32 = unsigned int;
using int32 = int;
using uint64 = unsigned long long;
using int64 = long long;
using float32 = float;
using float64 = double;
// In memory. A register holds it as a float32.
using float16 = unsigned short;

template <class T> constexpr bool is_float = false;
template <> constexpr bool is_float<float32> = true;
template <> constexpr bool is_float<float64> = true;
template <class T> constexpr bool is_signed = T(-1) < T(0);

#ifdef __CUDACC_RTC__
__device__ inline float32 from_half(float16 bits) {
    float32 x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
}
__device__ inline float16 to_half(float32 x) {
    float16 bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return bits;
}
__device__ inline float16 to_half(float64 x) {
    float16 bits;
    asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(x));
    return bits;
}
#endif

template <class T> __device__ float32 round_to_half(T x) {
    if constexpr (is_float<T>) return from_half(to_half(x));
    else return from_half(to_half(float64(x)));
}

template <class T> __device__ T greatest() {
    if constexpr (is_float<T>) return __uint_as_float(0x7f800000u);
    else return T(~0ull >> (64 - 8 * sizeof(T) + is_signed<T>));
}

template <class T> __device__ T least() {
    if constexpr (is_float<T>) return -greatest<T>();
    else return T(~greatest<T>());
}

template <class T> __device__ T from_bits(uint64 bits) {
    if constexpr (!is_float<T>) return T(bits);
    else if constexpr (sizeof(T) == 4) return __uint_as_float(uint32(bits));
    else return __longlong_as_double(int64(bits));
}

// C++ leaves a float that does not fit undefined.
template <class To, class T> __device__ To to_integer(T x) {
    const T limit = T(9223372036854775808.0);
    if constexpr (sizeof(To) == 8 && !is_signed<To>) {
        if (x > T(0)) return x >= limit + limit ? greatest<To>() : To(x);
    }
    return To(x != x ? 0 : x >= limit ? greatest<int64>() : x <= -limit ? least<int64>() : int64(x));
}

// Integers wrap, which only unsigned arithmetic promises.
template <class T> __device__ auto wrapping(T x) {
    if constexpr (is_float<T>) return x;
    else if constexpr (sizeof(T) == 8) return uint64(x);
    else return uint32(x);
}

template <class T> __device__ T add(T a, T b) { return T(wrapping(a) + wrapping(b)); }
template <class T> __device__ T subtract(T a, T b) { return T(wrapping(a) - wrapping(b)); }
template <class T> __device__ T multiply(T a, T b) { return T(wrapping(a) * wrapping(b)); }
template <class T> __device__ T negate(T x) { return T(-wrapping(x)); }
template <class T> __device__ T maximum(T a, T b) { return a > b || a != a ? a : b; }
template <class T> __device__ T minimum(T a, T b) { return a < b || a != a ? a : b; }
template <class T> __device__ T sign(T x) { return x > T(0) ? T(1) : x < T(0) ? T(-1) : x; }
template <class T> __device__ bool is_infinite(T x) { return fabs(x) == greatest<T>(); }

template <class T> __device__ T magnitude(T x) {
    if constexpr (is_float<T>) return fabs(x);
    else return x < T(0) ? negate(x) : x;
}

template <class T> __device__ T divide(T a, T b) {
    if constexpr (is_float<T>) return a / b;
    else return b == T(0) ? T(0) : is_signed<T> && b == T(-1) ? negate(a) : T(a / b);
}

template <class T> __device__ T modulo(T a, T b) {
    T rest;
    if constexpr (is_float<T>) {
        rest = fmod(a, b);
        if (rest == T(0)) return copysign(T(0), b);
    } else {
        rest = b == T(0) || (is_signed<T> && b == T(-1)) ? T(0) : T(a % b);
    }
    return rest != T(0) && (rest < T(0)) != (b < T(0)) ? add(rest, b) : rest;
}

template <class T> __device__ T power(T base, T exponent) {
    if constexpr (is_float<T>) {
        return pow(base, exponent);
    } else {
        if (exponent < T(0)) return base == T(1) ? base : base != T(-1) ? T(0) : exponent & 1 ? base : T(1);
        T result = 1;
        for (; exponent; exponent >>= 1, base = multiply(base, base)) {
            if (exponent & 1) result = multiply(result, base);
        }
        return result;
    }
}

template <class T> __device__ T sigmoid(T x) {
    const T small = exp(-fabs(x));
    return (x < T(0) ? small : T(1)) / (T(1) + small);
}

// Threefry-2x32-20 (Salmon and others, "Parallel random numbers: as easy as 1, 2, 3").
__device__ inline float32 uniform(uint64 key, uint64 counter) {
    const uint32 keys[3] = {uint32(key), uint32(key >> 32), uint32(key) ^ uint32(key >> 32) ^ 0x1BD11BDAu};
    const int rotations[8] = {13, 15, 26, 6, 17, 29, 16, 24};
    uint32 a = uint32(counter) + keys[0], b = uint32(counter >> 32) + keys[1];
#pragma unroll
    for (int step = 0; step < 20; step++) {
        a += b;
        b = (b << rotations[step % 8] | b >> (32 - rotations[step % 8])) ^ a;
        if (step % 4 == 3) {
            const int group = step / 4 + 1;
            a += keys[group % 3];
            b += keys[(group + 1) % 3] + group;
        }
    }
    return float32(a >> 8) * (1.0f / 16777216.0f);
}
