//! The loops that convert between dtypes.

use super::loops::{Loop, compile, unary};
use crate::cpu::simd::{Plain, with_simd};
use crate::{DType, Scalar};
use half::f16;

/// Saturating has no vector instruction, so it is left to the tiles that need it.
macro_rules! truncating {
    ($float:ty, $integer:ty) => {
        compile(Plain, |call| {
            let values = call.input::<$float>(0);
            if values.iter().fold(true, |fit, value| fit & (value.abs() < 2e9)) {
                // SAFETY: every value is finite, and within the range of `i32`.
                call.fill(|i| unsafe { values[i].to_int_unchecked::<i32>() } as $integer);
            } else {
                call.fill(|i| values[i] as i64 as $integer);
            }
        })
    };
}

/// `None` if the bytes stay as they are.
pub(super) fn cast_loop(from: DType, to: DType) -> Option<Loop> {
    use DType::{Bool, F16, F32, F64, I8, I32, I64, U8, U64};
    Some(match (from, to) {
        _ if from == to => return None,
        (Bool | U8 | I8, U8 | I8) | (U64, I64) | (I64, U64) => return None,
        (Bool | U8, F32) => with_simd!(simd => unary(simd, |a: u8| f32::from(a))),
        (I32, F32) => with_simd!(simd => unary(simd, |a: i32| a as f32)),
        (F32, Bool) => with_simd!(simd => unary(simd, |a: f32| a != 0.0)),
        (Bool | U8, U64 | I64) => unary(Plain, |a: u8| i64::from(a)),
        (I8, I64) => unary(Plain, |a: i8| i64::from(a)),
        (I32, I64) => unary(Plain, |a: i32| i64::from(a)),
        (Bool | U8, F64) => unary(Plain, |a: u8| f64::from(a)),
        (Bool | U8, I32) => with_simd!(simd => unary(simd, |a: u8| i32::from(a))),
        (I32, Bool) => unary(Plain, |a: i32| a != 0),
        (I64, Bool) => unary(Plain, |a: i64| a != 0),
        (F64, Bool) => unary(Plain, |a: f64| a != 0.0),
        (I32, U8 | I8) => unary(Plain, |a: i32| a as u8),
        (I32, F64) => unary(Plain, |a: i32| f64::from(a)),
        (F32, U8 | I8) => truncating!(f32, u8),
        (F64, U8 | I8) => truncating!(f64, u8),
        (F64, I32) => truncating!(f64, i32),
        (F64, I64) => truncating!(f64, i64),
        (I64, U8 | I8) => unary(Plain, |a: i64| a as u8),
        (I64, I32) => unary(Plain, |a: i64| a as i32),
        (I64, F32) => unary(Plain, |a: i64| a as f32),
        (I64, F64) => unary(Plain, |a: i64| a as f64),
        (F16, F32) => unary(Plain, f16::to_f32),
        (F32, I32) => truncating!(f32, i32),
        (F32, I64) => truncating!(f32, i64),
        (F32, F16) => unary(Plain, f16::from_f32),
        (F32, F64) => unary(Plain, |a: f32| f64::from(a)),
        (F64, F32) => unary(Plain, |a: f64| a as f32),
        _ => through_scalar(from, to),
    })
}

/// One slower loop serves all the rare pairs.
fn through_scalar(from: DType, to: DType) -> Loop {
    compile(Plain, move |call| {
        let convert = |i: usize| {
            let bits = match from.size() {
                1 => call.input::<u8>(0)[i].into(),
                2 => call.input::<u16>(0)[i].into(),
                4 => call.input::<u32>(0)[i].into(),
                _ => call.input::<u64>(0)[i],
            };
            Scalar::from_bits(bits, from).to_bits(to)
        };
        match to.size() {
            1 => call.fill(|i| convert(i) as u8),
            2 => call.fill(|i| convert(i) as u16),
            4 => call.fill(|i| convert(i) as u32),
            _ => call.fill(convert),
        }
    })
}
