// Roots, exponentials, logarithms and circular functions. WGSL's own have no defined special values, and promise
// only an absolute error (2^-11 for the sine), so these reduce the argument and sum a Taylor series.

fn f32_sqrt(a: f32) -> f32 {
    if ordinal(a) < 0 { return not_a_number(); }
    if !is_finite(a) || magnitude(a) == 0u { return a; }
    let subnormal = magnitude(a) < 0x800000u;
    return sqrt(select(a, f32(magnitude(a)) * 0.5, subnormal)) * select(1.0, 0x1p-74f, subnormal);
}

// For |r| < 0.36.
fn expm1_series(r: f32) -> f32 {
    let tail = 1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0 + r * (1.0 / 5040.0)));
    return r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * tail)));
}

// e^r * 2^n, for |r| < 0.36 and a whole n.
fn scaled_exp(r: f32, n: f32) -> f32 {
    let bits = bitcast<u32>(1.0 + expm1_series(r));
    return compose((bits & 0x7fffffu) | 0x800000u, i32(bits >> 23u) - 150 + i32(n));
}

fn f32_exp(a: f32) -> f32 {
    let x = with_sign(bitcast<f32>(min(magnitude(a), bitcast<u32>(128.0f))), sign_bit(a));
    let n = round(x * 1.442695041);
    // ln 2 is split so that the first product is exact. The clamp stops a compiler from joining the parts again.
    let r = clamp(x - n * 0.693359375, -1.0, 1.0) + n * 2.12194440e-4;
    return select(scaled_exp(r, n), a, f32_isnan(a));
}

fn f32_expm1(a: f32) -> f32 {
    if magnitude(a) < bitcast<u32>(0.35f) { return expm1_series(a); }
    return f32_exp(a) - 1.0;
}

fn f32_tanh(a: f32) -> f32 {
    if magnitude(a) > bitcast<u32>(10.0f) { return select(with_sign(1.0, sign_bit(a)), a, f32_isnan(a)); }
    let grown = f32_expm1(2.0 * abs(a));
    return with_sign(grown / (grown + 2.0), sign_bit(a));
}

fn f32_sigmoid(a: f32) -> f32 {
    let small = f32_exp(with_sign(a, true));
    return select(select(1.0, small, sign_bit(a)) / (1.0 + small), a, f32_isnan(a));
}

fn f32_erf(a: f32) -> f32 {
    if magnitude(a) > bitcast<u32>(4.0f) { return select(with_sign(1.0, sign_bit(a)), a, f32_isnan(a)); }
    let s = a * a;
    if s < 1.0 {
        let tail = 1.0 / 9360.0 - s * (1.0 / 75600.0 - s * (1.0 / 685440.0 - s * (1.0 / 6894720.0)));
        let middle = 1.0 / 42.0 - s * (1.0 / 216.0 - s * (1.0 / 1320.0 - s * tail));
        return 1.128379167 * a * (1.0 - s * (1.0 / 3.0 - s * (0.1 - s * middle)));
    }
    // Hastings's approximation, which is within 1.5e-7.
    let t = 1.0 / (1.0 + 0.3275911 * abs(a));
    let factor = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
    return with_sign(1.0 - factor * f32_exp(-s), sign_bit(a));
}

// ln(1 + x) as 2 atanh(x / (2 + x)), for -0.3 < x < 0.42.
fn log1p_series(x: f32) -> f32 {
    let t = x / (2.0 + x);
    let s = t * t;
    return x - t * (x - s * (2.0 / 3.0 + s * (0.4 + s * (2.0 / 7.0 + s * (2.0 / 9.0)))));
}

// ln m and n, where |a| = m * 2^n and m is within a factor of sqrt 2 of 1.
fn log_parts(a: f32) -> vec2f {
    let parts = decompose(a);
    let high = parts.x > 0xb504f3;
    let excess = select(f32(parts.x - 0x800000) * 0x1p-23f, f32(parts.x - 0x1000000) * 0x1p-24f, high);
    return vec2f(log1p_series(excess), f32(parts.y + 23 + i32(high)));
}

fn f32_log(a: f32) -> f32 {
    if magnitude(a) == 0u { return with_sign(infinity(), true); }
    if sign_bit(a) { return not_a_number(); }
    let parts = log_parts(a);
    return select(a, parts.x + parts.y * 0.6931471806, is_finite(a));
}

fn f32_log1p(a: f32) -> f32 {
    if magnitude(a) < bitcast<u32>(0.29f) { return log1p_series(a); }
    return f32_log(1.0 + a);
}

// |a|^b, where neither is NaN and b is not 0.
fn unsigned_pow(a: f32, b: f32) -> f32 {
    let one = bitcast<u32>(1.0f);
    if magnitude(a) == one { return 1.0; }
    let extreme = select(0.0, infinity(), (magnitude(a) > one) != sign_bit(b));
    if magnitude(a) == 0u || !is_finite(a) || magnitude(b) > bitcast<u32>(1e12f) { return extreme; }
    if b == trunc(b) && b > 0.0 && b < 16.0 {
        // Multiplying keeps results such as 3^2 exact.
        let powers = vec4f(abs(a), a * a, (a * a) * (a * a), ((a * a) * (a * a)) * ((a * a) * (a * a)));
        let factors = select(vec4f(1.0), powers, (vec4u(u32(b)) & vec4u(1u, 2u, 4u, 8u)) != vec4u());
        return (factors.x * factors.y) * (factors.z * factors.w);
    }
    let parts = log_parts(a);
    let n = round(b * (parts.y + parts.x * 1.442695041));
    if abs(n) > 200.0 { return extreme; }
    // The high half of b times the exponent is exact, so taking n from it loses nothing.
    let high = bitcast<f32>(bitcast<u32>(b) & 0xfffff000u);
    return scaled_exp(((high * parts.y - n) + (b - high) * parts.y) * 0.6931471806 + b * parts.x, n);
}

fn f32_pow(a: f32, b: f32) -> f32 {
    if magnitude(b) == 0u || f32_equal(a, 1.0) { return 1.0; }
    let whole = f32_equal(f32_trunc(b), b);
    if !neither_is_nan(a, b) || (ordinal(a) < 0 && is_finite(a) && !whole) { return not_a_number(); }
    let odd = whole && magnitude(b) < 0x4b800000u && (i32(b) & 1) == 1;
    return with_sign(unsigned_pow(a, b), sign_bit(a) && odd);
}

// 32 bits of 2 / pi, from the one that is worth 2^(31 - start).
fn two_over_pi(start: u32) -> u32 {
    var words = array(0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu);
    return shift_left(vec2u(words[start / 32u + 1u], words[start / 32u]), start % 32u).y;
}

// sin(|a| + quarters * pi / 2). Whole quarter turns are taken off in fixed point, which is exact at any size.
fn turned_sine(a: f32, quarters: u32) -> f32 {
    if !is_finite(a) { return not_a_number(); }
    var r = f32_abs(a);
    var quadrant = quarters;
    if r > 0.785 {
        let parts = decompose(a);
        let mantissa = u32(parts.x);
        let start = u32(parts.y + 30);
        let coarse = i64_mul(vec2u(mantissa, 0u), vec2u(two_over_pi(start + 32u), two_over_pi(start)));
        // Quarter turns modulo 4, with 62 bits of fraction.
        let turns = i64_add(coarse, vec2u(wide_product(mantissa, two_over_pi(start + 64u)).y, 0u));
        quadrant += (turns.y + 0x20000000u) >> 30u;
        r = i64_to_f32(shift_left(turns, 2u)) * (1.570796327 * 0x1p-64);
    }
    let s = r * r;
    let sine = r - r * s * (1.0 / 6.0 - s * (1.0 / 120.0 - s * (1.0 / 5040.0 - s * (1.0 / 362880.0))));
    let cosine = 1.0 - s * (0.5 - s * (1.0 / 24.0 - s * (1.0 / 720.0 - s * (1.0 / 40320.0 - s * (1.0 / 3628800.0)))));
    let value = select(sine, cosine, (quadrant & 1u) == 1u);
    return select(value, f32_neg(value), (quadrant & 2u) == 2u);
}

fn f32_sin(a: f32) -> f32 { return turned_sine(a, 2u * u32(sign_bit(a))); }
fn f32_cos(a: f32) -> f32 { return turned_sine(a, 1u); }
