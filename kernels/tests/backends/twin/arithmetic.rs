//! What each instruction computes, in 64 bits. The caller narrows the result.

use gradbook_kernels::Scalar::{self, Bool, Float, Int, Unsigned};
use gradbook_kernels::ir::{BinaryOp, UnaryOp};

pub fn unary(op: UnaryOp, operand: Scalar) -> Scalar {
    let x = operand.to_f64();
    Float(match (op, operand) {
        (UnaryOp::Neg, Int(x)) => return Int(x.wrapping_neg()),
        (UnaryOp::Abs, Int(x)) => return Int(x.wrapping_abs()),
        (UnaryOp::Neg, Unsigned(x)) => return Int(x.wrapping_neg() as i64),
        (UnaryOp::Abs, Unsigned(_)) => return operand,
        (UnaryOp::Not, _) => return Bool(x == 0.0),
        (UnaryOp::IsNan, _) => return Bool(x.is_nan()),
        (UnaryOp::IsInf, _) => return Bool(x.is_infinite()),
        (UnaryOp::Neg, _) => -x,
        (UnaryOp::Abs, _) => x.abs(),
        (UnaryOp::Sign, _) if x == 0.0 => x,
        (UnaryOp::Sign, _) => x.signum(),
        (UnaryOp::Floor, _) => x.floor(),
        (UnaryOp::Ceil, _) => x.ceil(),
        (UnaryOp::Trunc, _) => x.trunc(),
        (UnaryOp::Rint, _) => x.round_ties_even(),
        (UnaryOp::Sqrt, _) => x.sqrt(),
        (UnaryOp::Exp, _) => libm::exp(x),
        (UnaryOp::Expm1, _) => libm::expm1(x),
        (UnaryOp::Log, _) => libm::log(x),
        (UnaryOp::Log1p, _) => libm::log1p(x),
        (UnaryOp::Sin, _) => libm::sin(x),
        (UnaryOp::Cos, _) => libm::cos(x),
        (UnaryOp::Tanh, _) => libm::tanh(x),
        (UnaryOp::Sigmoid, _) if x < -40.0 => libm::exp(x),
        (UnaryOp::Sigmoid, _) => 1.0 / (1.0 + libm::exp(-x)),
        (UnaryOp::Erf, _) => libm::erf(x),
    })
}

pub fn binary(op: BinaryOp, a: Scalar, b: Scalar) -> Scalar {
    let order = if let (Float(a), Float(b)) = (a, b) { a.partial_cmp(&b) } else { Some(whole(a).cmp(&whole(b))) };
    match (op, a, b) {
        (BinaryOp::Equal, ..) => Bool(order.is_some_and(|order| order.is_eq())),
        (BinaryOp::NotEqual, ..) => Bool(order.is_none_or(|order| order.is_ne())),
        (BinaryOp::Less, ..) => Bool(order.is_some_and(|order| order.is_lt())),
        (BinaryOp::LessEqual, ..) => Bool(order.is_some_and(|order| order.is_le())),
        (BinaryOp::Max, ..) => order.map_or(Float(f64::NAN), |order| if order.is_gt() { a } else { b }),
        (BinaryOp::Min, ..) => order.map_or(Float(f64::NAN), |order| if order.is_lt() { a } else { b }),
        (_, Float(a), Float(b)) => Float(of_floats(op, a, b)),
        _ => Int(of_integers(op, whole(a), whole(b)) as i64),
    }
}

fn whole(number: Scalar) -> i128 {
    if let Unsigned(value) = number { value.into() } else { number.to_i64().into() }
}

fn of_floats(op: BinaryOp, a: f64, b: f64) -> f64 {
    match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::Div => a / b,
        BinaryOp::Mod if a % b == 0.0 => 0f64.copysign(b),
        BinaryOp::Mod if a.signum() == b.signum() => a % b,
        BinaryOp::Mod => a % b + b,
        BinaryOp::Pow => libm::pow(a, b),
        _ => panic!("{op:?} takes no floats"),
    }
}

fn of_integers(op: BinaryOp, a: i128, b: i128) -> i128 {
    match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::Div | BinaryOp::Mod if b == 0 => 0,
        BinaryOp::Div => a / b,
        BinaryOp::Mod => (a % b + b) % b,
        BinaryOp::Pow if b < 0 => of_integers(BinaryOp::Pow, of_integers(BinaryOp::Div, 1, a), -b),
        BinaryOp::Pow if b == 0 => 1,
        BinaryOp::Pow => of_integers(op, a.wrapping_mul(a), b / 2).wrapping_mul(if b % 2 == 1 { a } else { 1 }),
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        _ => unreachable!("`binary` does the comparisons"),
    }
}

/// Threefry-2x32-20.
pub fn threefry(key: u64, counter: u64) -> [u32; 2] {
    let keys = [key as u32, (key >> 32) as u32, key as u32 ^ (key >> 32) as u32 ^ 0x1BD1_1BDA];
    let inject = |[a, b]: [u32; 2], n: usize| {
        [a.wrapping_add(keys[n % 3]), b.wrapping_add(keys[(n + 1) % 3]).wrapping_add(n as u32)]
    };
    (0..20).fold(inject([counter as u32, (counter >> 32) as u32], 0), |[a, b], round| {
        let sum = a.wrapping_add(b);
        let mixed = [sum, b.rotate_left([13, 15, 26, 6, 17, 29, 16, 24][round % 8]) ^ sum];
        if round % 4 == 3 { inject(mixed, round / 4 + 1) } else { mixed }
    })
}

#[test]
fn threefry_gives_the_published_answers() {
    assert_eq!(threefry(0, 0), [0x6b20_0159, 0x99ba_4efe]);
    assert_eq!(threefry(u64::MAX, u64::MAX), [0x1cb9_96fc, 0xbb00_2be7]);
    assert_eq!(threefry(0x0370_7344_1319_8a2e, 0x85a3_08d3_243f_6a88), [0xc492_3a9c, 0x483d_f7a0]);
}
