// Operators on int64, which is held as its low and then its high word.

fn i64_from_words(words: vec2u) -> vec2u { return words; }
fn i64_to_words(a: vec2u) -> vec2u { return a; }
fn i64_to_bool(a: vec2u) -> bool { return (a.x | a.y) != 0u; }
fn i64_to_i32(a: vec2u) -> i32 { return bitcast<i32>(a.x); }

fn i64_to_f32(a: vec2u) -> f32 {
    let size = i64_abs(a);
    // Keep 31 bits. The last also records whether any were lost, which decides ties in rounding.
    let length = select(32u - countLeadingZeros(size.x), 64u - countLeadingZeros(size.y), size.y != 0u);
    let excess = max(length, 31u) - 31u;
    let kept = shift_right(size, excess);
    let lost = any(shift_left(kept, excess) != size);
    return with_sign(compose(kept.x | u32(lost), i32(excess)), is_negative(a));
}

fn is_negative(a: vec2u) -> bool { return a.y >= 0x80000000u; }
fn unsigned_less(a: vec2u, b: vec2u) -> bool { return select(a.y < b.y, a.x < b.x, a.y == b.y); }
fn negate_if(a: vec2u, condition: bool) -> vec2u { return select(a, i64_neg(a), condition); }

// WGSL takes a shift modulo 32, so the bits that cross between words move in two steps.
fn shift_left(a: vec2u, count: u32) -> vec2u {
    let n = count & 31u;
    return select(vec2u(a.x << n, (a.y << n) | ((a.x >> 1u) >> (31u - n))), vec2u(0u, a.x << n), count >= 32u);
}

fn shift_right(a: vec2u, count: u32) -> vec2u {
    let n = count & 31u;
    return select(vec2u((a.x >> n) | ((a.y << 1u) << (31u - n)), a.y >> n), vec2u(a.y >> n, 0u), count >= 32u);
}

fn wide_product(a: u32, b: u32) -> vec2u {
    let x = vec2u(a & 0xffffu, a >> 16u);
    let y = vec2u(b & 0xffffu, b >> 16u);
    let first = x.y * y.x + ((x.x * y.x) >> 16u);
    let second = x.x * y.y + (first & 0xffffu);
    return vec2u(a * b, x.y * y.y + (first >> 16u) + (second >> 16u));
}

// The quotient, then the remainder. Both are 0 if the divisor is.
fn unsigned_divide(a: vec2u, b: vec2u) -> vec4u {
    if !i64_to_bool(b) { return vec4u(); }
    if (a.y | b.y) == 0u { return vec4u(a.x / b.x, 0u, a.x % b.x, 0u); }
    var quotient = a;
    var remainder = vec2u();
    for (var bit = 0u; bit < 64u; bit++) {
        remainder = shift_left(remainder, 1u) | vec2u(quotient.y >> 31u, 0u);
        let fits = !unsigned_less(remainder, b);
        quotient = shift_left(quotient, 1u) | vec2u(u32(fits), 0u);
        remainder = select(remainder, i64_sub(remainder, b), fits);
    }
    return vec4u(quotient, remainder);
}

fn i64_neg(a: vec2u) -> vec2u { return i64_sub(vec2u(), a); }
fn i64_abs(a: vec2u) -> vec2u { return negate_if(a, is_negative(a)); }
fn i64_sign(a: vec2u) -> vec2u { return negate_if(bool_to_i64(i64_to_bool(a)), is_negative(a)); }
fn i64_add(a: vec2u, b: vec2u) -> vec2u { return a + b + vec2u(0u, u32(a.x + b.x < a.x)); }
fn i64_sub(a: vec2u, b: vec2u) -> vec2u { return a - b - vec2u(0u, u32(a.x < b.x)); }
fn i64_mul(a: vec2u, b: vec2u) -> vec2u { return wide_product(a.x, b.x) + vec2u(0u, a.x * b.y + a.y * b.x); }
fn i64_max(a: vec2u, b: vec2u) -> vec2u { return select(a, b, i64_less(a, b)); }
fn i64_min(a: vec2u, b: vec2u) -> vec2u { return select(b, a, i64_less(a, b)); }
fn i64_and(a: vec2u, b: vec2u) -> vec2u { return a & b; }
fn i64_or(a: vec2u, b: vec2u) -> vec2u { return a | b; }
fn i64_xor(a: vec2u, b: vec2u) -> vec2u { return a ^ b; }
fn i64_equal(a: vec2u, b: vec2u) -> bool { return all(a == b); }
fn i64_notequal(a: vec2u, b: vec2u) -> bool { return any(a != b); }
fn i64_less(a: vec2u, b: vec2u) -> bool { return unsigned_less(a, b) != is_negative(a ^ b); }
fn i64_lessequal(a: vec2u, b: vec2u) -> bool { return !i64_less(b, a); }

fn i64_div(a: vec2u, b: vec2u) -> vec2u {
    return negate_if(unsigned_divide(i64_abs(a), i64_abs(b)).xy, is_negative(a ^ b));
}

fn i64_mod(a: vec2u, b: vec2u) -> vec2u {
    let remainder = negate_if(unsigned_divide(i64_abs(a), i64_abs(b)).zw, is_negative(a));
    return select(remainder, i64_add(remainder, b), i64_to_bool(remainder) && is_negative(a ^ b));
}

fn i64_pow(a: vec2u, b: vec2u) -> vec2u {
    var result = vec2u(1u, 0u);
    if is_negative(b) {
        return select(vec2u(), select(result, a, (b.x & 1u) == 1u), i64_equal(i64_abs(a), result));
    }
    var square = a;
    for (var rest = b; i64_to_bool(rest); rest = shift_right(rest, 1u)) {
        result = select(result, i64_mul(result, square), (rest.x & 1u) == 1u);
        square = i64_mul(square, square);
    }
    return result;
}

fn clamp_index(index: vec2u, last: u32) -> u32 {
    return select(select(last, min(index.x, last), index.y == 0u), 0u, is_negative(index));
}
