//! Prints a kernel's element-wise body.

use super::builder::{Resource, Shader};
use super::library::{apply, cast, from_words, narrow};
use crate::DType;
use crate::ir::{Instr, Kernel};

/// Statements that compute element `i` and store it. They read a routine's result from `produced`, and leave
/// register `n` in `r<n>`.
pub fn print(shader: &mut Shader, kernel: &Kernel) -> String {
    let dtypes = kernel.dtypes();
    let mut statements = String::new();
    for (register, (instr, &dtype)) in kernel.body.iter().zip(&dtypes).enumerate() {
        let value = match instr {
            Instr::Load(view) => {
                let position = shader.position(view);
                shader.load(Resource::Slot(view.slot), dtype, &position)
            }
            Instr::Gather { view, index, stride, bound } => {
                let index = cast(&format!("r{index}"), dtypes[*index], DType::I64);
                let (first, stride, last) = (shader.position(view), shader.number(*stride), shader.number(bound - 1));
                let position = format!("{first} + {stride} * clamp_index({index}, {last})");
                shader.load(Resource::Slot(view.slot), dtype, &position)
            }
            Instr::Arg(arg, _) => from_words(dtype, &shader.argument(*arg)),
            Instr::Produced(_) => "produced".to_owned(),
            Instr::Index => "vec2u(i, 0u)".to_owned(),
            Instr::Uniform(key) => format!("random_uniform({}, i)", shader.argument(*key)),
            Instr::Cast(a, _) => cast(&format!("r{a}"), dtypes[*a], dtype),
            Instr::Unary(op, a) => narrow(dtype, apply(op, dtypes[*a], &format!("r{a}"))),
            Instr::Binary(op, a, b) => narrow(dtype, apply(op, dtypes[*a], &format!("r{a}, r{b}"))),
            Instr::Select { condition, then, otherwise } => format!("select(r{otherwise}, r{then}, r{condition})"),
        };
        statements += &format!("let r{register} = {value};\n");
    }
    for store in &kernel.stores {
        let (position, value) = (shader.position(&store.view), format!("r{}", store.value));
        statements += &shader.store(Resource::Slot(store.view.slot), store.view.dtype, &position, &value);
    }
    statements
}

/// Statements that run the body on element `index`, for which the routine gave `produced`.
pub fn epilogue(shader: &mut Shader, kernel: &Kernel, index: &str, produced: &str) -> String {
    format!("let i = {index};\nlet produced = {produced};\n{}", print(shader, kernel))
}
