// Operators on bool and int32. The 8-bit integers use int32's, and wrap the result.

fn bool_from_words(words: vec2u) -> bool { return words.x != 0u; }
fn bool_to_words(a: bool) -> vec2u { return vec2u(u32(a), 0u); }
fn bool_to_i32(a: bool) -> i32 { return i32(a); }
fn bool_to_i64(a: bool) -> vec2u { return vec2u(u32(a), 0u); }
fn bool_to_f32(a: bool) -> f32 { return f32(a); }
fn bool_not(a: bool) -> bool { return !a; }
fn bool_and(a: bool, b: bool) -> bool { return a & b; }
fn bool_or(a: bool, b: bool) -> bool { return a | b; }
fn bool_xor(a: bool, b: bool) -> bool { return a != b; }
fn bool_equal(a: bool, b: bool) -> bool { return a == b; }
fn bool_notequal(a: bool, b: bool) -> bool { return a != b; }
fn bool_less(a: bool, b: bool) -> bool { return !a & b; }
fn bool_lessequal(a: bool, b: bool) -> bool { return !a | b; }

fn i32_from_words(words: vec2u) -> i32 { return bitcast<i32>(words.x); }
fn i32_to_words(a: i32) -> vec2u { return vec2u(bitcast<u32>(a), 0u); }
fn i32_to_bool(a: i32) -> bool { return a != 0; }
fn i32_to_i64(a: i32) -> vec2u { return bitcast<vec2u>(vec2i(a, a >> 31u)); }
fn i32_to_f32(a: i32) -> f32 { return f32(a); }
fn u8_wrap(a: i32) -> i32 { return a & 0xff; }
fn i8_wrap(a: i32) -> i32 { return ((a & 0xff) ^ 0x80) - 0x80; }

fn i32_neg(a: i32) -> i32 { return -a; }
fn i32_abs(a: i32) -> i32 { return select(a, -a, a < 0); }
fn i32_sign(a: i32) -> i32 { return sign(a); }
fn i32_add(a: i32, b: i32) -> i32 { return a + b; }
fn i32_sub(a: i32, b: i32) -> i32 { return a - b; }
fn i32_mul(a: i32, b: i32) -> i32 { return a * b; }
fn i32_div(a: i32, b: i32) -> i32 { return select(a / b, 0, b == 0); }
fn i32_max(a: i32, b: i32) -> i32 { return max(a, b); }
fn i32_min(a: i32, b: i32) -> i32 { return min(a, b); }
fn i32_and(a: i32, b: i32) -> i32 { return a & b; }
fn i32_or(a: i32, b: i32) -> i32 { return a | b; }
fn i32_xor(a: i32, b: i32) -> i32 { return a ^ b; }
fn i32_equal(a: i32, b: i32) -> bool { return a == b; }
fn i32_notequal(a: i32, b: i32) -> bool { return a != b; }
fn i32_less(a: i32, b: i32) -> bool { return a < b; }
fn i32_lessequal(a: i32, b: i32) -> bool { return a <= b; }

fn i32_mod(a: i32, b: i32) -> i32 {
    // Vulkan leaves `%` undefined for negative operands.
    let remainder = select(a - (a / b) * b, 0, b == 0);
    return remainder + select(0, b, remainder != 0 && (remainder ^ b) < 0);
}

fn i32_pow(a: i32, b: i32) -> i32 { return i32_from_words(i64_pow(i32_to_i64(a), i32_to_i64(b))); }
