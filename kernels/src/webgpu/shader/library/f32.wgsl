// The exact operators on float32, and float16's rounding. A WGSL compiler may assume that no float is NaN or
// infinite, and may flush subnormals, so whatever depends on those looks at bits.

fn f32_from_words(words: vec2u) -> f32 { return bitcast<f32>(words.x); }
fn f32_to_words(a: f32) -> vec2u { return vec2u(bitcast<u32>(a), 0u); }

// A constant expression may not be NaN or infinite, and a call is never a constant expression.
fn not_a_number() -> f32 { return f32_from_words(vec2u(0x7fc00000u, 0u)); }
fn infinity() -> f32 { return f32_from_words(vec2u(0x7f800000u, 0u)); }

fn magnitude(a: f32) -> u32 { return bitcast<u32>(a) & 0x7fffffffu; }
fn sign_bit(a: f32) -> bool { return bitcast<u32>(a) >= 0x80000000u; }
fn with_sign(a: f32, negative: bool) -> f32 { return bitcast<f32>(magnitude(a) | (u32(negative) << 31u)); }
fn is_finite(a: f32) -> bool { return magnitude(a) < 0x7f800000u; }
fn neither_is_nan(a: f32, b: f32) -> bool { return max(magnitude(a), magnitude(b)) <= 0x7f800000u; }

// An integer that sorts as the float does, with both zeros equal.
fn ordinal(a: f32) -> i32 { return select(i32(magnitude(a)), -i32(magnitude(a)), sign_bit(a)); }

// Shifts right by 1 to 31 bits, rounding to the nearest and ties to even.
fn shift_rounded(bits: u32, count: u32) -> u32 {
    return (bits + (1u << (count - 1u)) - 1u + ((bits >> count) & 1u)) >> count;
}

// The float nearest to mantissa * 2^exponent, for a mantissa below 2^31.
fn compose(mantissa: u32, exponent: i32) -> f32 {
    let lead = countLeadingZeros(mantissa) - 1u;
    let biased = exponent - i32(lead) + 157;
    let rounded = shift_rounded(mantissa << lead, u32(clamp(8 - biased, 7, 31)));
    let bits = select((u32(max(biased - 1, 0)) << 23u) + rounded, 0x7f800000u, biased >= 255);
    return bitcast<f32>(select(bits, 0u, mantissa == 0u || biased < -23));
}

// The size of a finite float other than 0, as a mantissa of exactly 24 bits and an exponent.
fn decompose(a: f32) -> vec2i {
    let biased = magnitude(a) >> 23u;
    let mantissa = (magnitude(a) & 0x7fffffu) | (u32(biased != 0u) << 23u);
    let lead = countLeadingZeros(mantissa) - 8u;
    return vec2i(i32(mantissa << lead), i32(max(biased, 1u)) - 150 - i32(lead));
}

fn f16_from_words(words: vec2u) -> f32 {
    let size = words.x & 0x7fffu;
    let normal = bitcast<f32>((size << 13u) + select(0x38000000u, 0x70000000u, size >= 0x7c00u));
    return with_sign(select(normal, f32(size) * 0x1p-24f, size < 0x400u), (words.x & 0x8000u) != 0u);
}

fn f16_to_words(a: f32) -> vec2u {
    let size = magnitude(a);
    var bits = min(shift_rounded(size - 0x38000000u, 13u), 0x7c00u);
    if size < 0x38800000u { bits = shift_rounded((size & 0x7fffffu) | 0x800000u, min(126u - (size >> 23u), 31u)); }
    return vec2u(select(bits, 0x7e00u, f32_isnan(a)) | (u32(sign_bit(a)) << 15u), 0u);
}

fn f16_round(a: f32) -> f32 { return f16_from_words(f16_to_words(a)); }

fn f32_to_bool(a: f32) -> bool { return magnitude(a) != 0u; }
fn f32_to_i32(a: f32) -> i32 { return i64_to_i32(f32_to_i64(a)); }

fn f32_to_i64(a: f32) -> vec2u {
    if f32_isnan(a) || magnitude(a) < 0x3f800000u { return vec2u(); }
    let parts = decompose(a);
    if parts.y >= 40 { return select(vec2u(0xffffffffu, 0x7fffffffu), vec2u(0u, 0x80000000u), sign_bit(a)); }
    let whole = u32(parts.x) >> u32(max(-parts.y, 0));
    return negate_if(shift_left(vec2u(whole, 0u), u32(max(parts.y, 0))), sign_bit(a));
}

fn f32_isnan(a: f32) -> bool { return magnitude(a) > 0x7f800000u; }
fn f32_isinf(a: f32) -> bool { return magnitude(a) == 0x7f800000u; }
fn f32_neg(a: f32) -> f32 { return with_sign(a, !sign_bit(a)); }
fn f32_abs(a: f32) -> f32 { return with_sign(a, false); }
fn f32_sign(a: f32) -> f32 { return select(f32(sign(ordinal(a))), a, f32_isnan(a)); }

// From 2^23 up, every float is whole already.
fn rounded_to(whole: f32, a: f32) -> f32 {
    return select(with_sign(whole, sign_bit(a)), a, magnitude(a) >= 0x4b000000u);
}

fn f32_floor(a: f32) -> f32 { return rounded_to(select(floor(a), min(floor(a), -1.0), ordinal(a) < 0), a); }
fn f32_ceil(a: f32) -> f32 { return f32_neg(f32_floor(f32_neg(a))); }
fn f32_trunc(a: f32) -> f32 { return rounded_to(trunc(a), a); }
fn f32_rint(a: f32) -> f32 { return rounded_to(round(a), a); }

fn f32_add(a: f32, b: f32) -> f32 { return a + b; }
fn f32_sub(a: f32, b: f32) -> f32 { return a - b; }
fn f32_mul(a: f32, b: f32) -> f32 { return a * b; }
fn f32_div(a: f32, b: f32) -> f32 { return a / b; }
fn f32_max(a: f32, b: f32) -> f32 { return select(a, b, f32_isnan(b) | f32_less(a, b)); }
fn f32_min(a: f32, b: f32) -> f32 { return select(a, b, f32_isnan(b) | f32_less(b, a)); }
fn f32_equal(a: f32, b: f32) -> bool { return neither_is_nan(a, b) & (ordinal(a) == ordinal(b)); }
fn f32_notequal(a: f32, b: f32) -> bool { return !f32_equal(a, b); }
fn f32_less(a: f32, b: f32) -> bool { return neither_is_nan(a, b) & (ordinal(a) < ordinal(b)); }
fn f32_lessequal(a: f32, b: f32) -> bool { return neither_is_nan(a, b) & (ordinal(a) <= ordinal(b)); }

// WGSL's `%` rounds the quotient, so this divides the mantissas as integers, eight bits at a time.
fn f32_mod(a: f32, b: f32) -> f32 {
    if !is_finite(a) || f32_isnan(b) || magnitude(b) == 0u { return not_a_number(); }
    var remainder = a;
    if magnitude(a) >= magnitude(b) {
        let x = decompose(a);
        let y = decompose(b);
        var mantissa = u32(x.x) % u32(y.x);
        for (var gap = x.y - y.y; gap > 0; gap -= 8) { mantissa = (mantissa << u32(min(gap, 8))) % u32(y.x); }
        remainder = with_sign(compose(mantissa, y.y), sign_bit(a));
    }
    let wraps = magnitude(remainder) != 0u && sign_bit(a) != sign_bit(b);
    return with_sign(select(remainder, remainder + b, wraps), sign_bit(b));
}
