//! The WGSL functions that printed shaders call, and how values are spelt in terms of them.
//!
//! An operator is the function `<family>_<operator in lower case>`, such as `f32_lessequal`. Every value converts to
//! and from two words, a `vec2u` that holds its bytes as the host has them.

use crate::DType;
use std::fmt::Debug;

const FILES: [&str; 5] = [
    include_str!("i32.wgsl"),
    include_str!("i64.wgsl"),
    include_str!("f32.wgsl"),
    include_str!("transcendental.wgsl"),
    include_str!("random.wgsl"),
];

/// Adds the functions that `source` needs and no others, since drivers take time over each.
pub fn link(source: &str) -> String {
    let mut unused: Vec<&str> = FILES.iter().flat_map(|file| file.split("\nfn ").skip(1)).collect();
    let mut linked = source.to_owned();
    let mut scanned = 0;
    while scanned < linked.len() {
        let callers = linked[scanned..].to_owned();
        scanned = linked.len();
        let is_called = |function: &mut &str| function.find('(').is_some_and(|end| callers.contains(&function[..=end]));
        for function in unused.extract_if(.., is_called) {
            linked.extend(["\nfn ", function]);
        }
    }
    linked
}

/// The dtype whose operators `dtype` is computed with.
fn family(dtype: DType) -> &'static str {
    match dtype {
        DType::Bool => "bool",
        DType::U8 | DType::I8 | DType::I32 => "i32",
        DType::I64 => "i64",
        DType::F16 | DType::F32 => "f32",
        _ => unreachable!("lowering refuses {dtype}"),
    }
}

/// Brings a result of the family's operators back into `dtype`.
pub fn narrow(dtype: DType, value: String) -> String {
    match dtype {
        DType::U8 => format!("u8_wrap({value})"),
        DType::I8 => format!("i8_wrap({value})"),
        DType::F16 => format!("f16_round({value})"),
        _ => value,
    }
}

/// Calls a unary or binary operator of the IR on `operands`, which are separated by commas.
pub fn apply(op: impl Debug, dtype: DType, operands: &str) -> String {
    format!("{}_{}({operands})", family(dtype), format!("{op:?}").to_lowercase())
}

pub fn cast(value: &str, from: DType, to: DType) -> String {
    let (source, destination) = (family(from), family(to));
    narrow(to, if source == destination { value.to_owned() } else { format!("{source}_to_{destination}({value})") })
}

pub fn from_words(dtype: DType, words: &str) -> String {
    match dtype {
        DType::F16 => format!("f16_from_words({words})"),
        _ => narrow(dtype, format!("{}_from_words({words})", family(dtype))),
    }
}

pub fn to_words(dtype: DType, value: &str) -> String {
    format!("{}_to_words({value})", if dtype == DType::F16 { "f16" } else { family(dtype) })
}
