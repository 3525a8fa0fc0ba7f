// What CUDA C takes for granted, so that the system's C++ compiler can build the generated kernels.

#define __device__
#define __global__ __attribute__((visibility("default")))
#define __launch_bounds__(threads)
// Blocks run one after another.
#define __shared__ static

struct Coordinate {
    unsigned x;
};

extern "C" {
// The emulator finds these by name.
Coordinate threadIdx, blockIdx, gridDim;
void (*__syncthreads)();
}

// Otherwise the loader gives a template's `__shared__` array one address in all libraries, and so for all tests.
#pragma GCC visibility push(hidden)

inline float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
inline double __longlong_as_double(long long bits) { return __builtin_bit_cast(double, bits); }
inline float from_half(unsigned short bits) { return __builtin_bit_cast(_Float16, bits); }
template <class T> unsigned short to_half(T x) { return __builtin_bit_cast(unsigned short, _Float16(x)); }

#define OVERLOAD(name) \
    template <class... Rest> float name(float x, Rest... rest) { return __builtin_##name##f(x, rest...); } \
    template <class... Rest> double name(double x, Rest... rest) { return __builtin_##name(x, rest...); }
OVERLOAD(fabs) OVERLOAD(floor) OVERLOAD(ceil) OVERLOAD(trunc) OVERLOAD(rint) OVERLOAD(sqrt) OVERLOAD(exp)
OVERLOAD(expm1) OVERLOAD(log) OVERLOAD(log1p) OVERLOAD(sin) OVERLOAD(cos) OVERLOAD(tanh) OVERLOAD(erf)
OVERLOAD(fmod) OVERLOAD(pow) OVERLOAD(copysign) OVERLOAD(fma)
