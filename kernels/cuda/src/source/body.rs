//! Prints a kernel's instructions and stores for element `i`. Register `n` is named `v{n}`.

use super::builder::Builder;
use gradbook_kernels::DType;
use gradbook_kernels::ir::{BinaryOp, Instr, Kernel, UnaryOp};

fn register_type(dtype: DType) -> DType {
    if dtype == DType::F16 { DType::F32 } else { dtype }
}

fn loaded(element: String, dtype: DType) -> String {
    if dtype == DType::F16 { format!("from_half({element})") } else { element }
}

fn rounded(value: String, dtype: DType) -> String {
    if dtype == DType::F16 { format!("round_to_half({value})") } else { value }
}

fn cast(value: String, from: DType, to: DType) -> String {
    match to {
        DType::Bool => format!("{value} != 0"),
        DType::F16 => rounded(value, to),
        _ if from.is_float() && to.is_integer() => format!("to_integer<{to}>({value})"),
        _ => format!("{to}({value})"),
    }
}

fn unary(op: UnaryOp, x: String) -> String {
    let function = match op {
        UnaryOp::IsNan => return format!("{x} != {x}"),
        UnaryOp::Not => "!",
        UnaryOp::Neg => "negate",
        UnaryOp::Abs => "magnitude",
        UnaryOp::Sign => "sign",
        UnaryOp::Floor => "floor",
        UnaryOp::Ceil => "ceil",
        UnaryOp::Trunc => "trunc",
        UnaryOp::Rint => "rint",
        UnaryOp::Sqrt => "sqrt",
        UnaryOp::Exp => "exp",
        UnaryOp::Expm1 => "expm1",
        UnaryOp::Log => "log",
        UnaryOp::Log1p => "log1p",
        UnaryOp::Sin => "sin",
        UnaryOp::Cos => "cos",
        UnaryOp::Tanh => "tanh",
        UnaryOp::Sigmoid => "sigmoid",
        UnaryOp::Erf => "erf",
        UnaryOp::IsInf => "is_infinite",
    };
    format!("{function}({x})")
}

fn binary(op: BinaryOp, a: String, b: String) -> String {
    let call = |function| format!("{function}({a}, {b})");
    let infix = |symbol| format!("{a} {symbol} {b}");
    match op {
        BinaryOp::Add => call("add"),
        BinaryOp::Sub => call("subtract"),
        BinaryOp::Mul => call("multiply"),
        BinaryOp::Div => call("divide"),
        BinaryOp::Mod => call("modulo"),
        BinaryOp::Pow => call("power"),
        BinaryOp::Max => call("maximum"),
        BinaryOp::Min => call("minimum"),
        BinaryOp::And => infix("&"),
        BinaryOp::Or => infix("|"),
        BinaryOp::Xor => infix("^"),
        BinaryOp::Equal => infix("=="),
        BinaryOp::NotEqual => infix("!="),
        BinaryOp::Less => infix("<"),
        BinaryOp::LessEqual => infix("<="),
    }
}

impl Builder {
    /// A routine's result must be in scope as `produced`.
    pub fn body(&mut self, kernel: &Kernel) {
        let (dtypes, name) = (kernel.dtypes(), |register: usize| format!("v{register}"));
        for (register, (instr, &dtype)) in kernel.body.iter().zip(&dtypes).enumerate() {
            let value = match *instr {
                Instr::Load(ref view) => loaded(self.element(view), dtype),
                Instr::Gather { ref view, index, stride, bound } => {
                    let (origin, position) = (self.origin(view), self.position(view));
                    let row = format!("I(maximum<int64>(minimum<int64>(v{index}, {}), 0))", self.sizes([bound - 1]));
                    loaded(format!("{origin}[{position} + {row} * {}]", self.stride(stride)), dtype)
                }
                Instr::Arg(arg, _) => loaded(self.arg(arg, dtype.name()), dtype),
                Instr::Produced(_) => "produced".into(),
                Instr::Index => "i".into(),
                Instr::Uniform(key) => format!("uniform({}, i)", self.arg(key, "uint64")),
                Instr::Cast(a, _) => cast(name(a), dtypes[a], dtype),
                Instr::Unary(op, a) => rounded(unary(op, name(a)), dtype),
                Instr::Binary(op, a, b) => rounded(binary(op, name(a), name(b)), dtype),
                Instr::Select { condition, then, otherwise } => format!("v{condition} ? v{then} : v{otherwise}"),
            };
            self.line(format!("const {} v{register} = {value};", register_type(dtype)));
        }
        for store in &kernel.stores {
            let (element, value) = (self.element(&store.view), name(store.value));
            let value = if store.view.dtype == DType::F16 { format!("to_half({value})") } else { value };
            self.line(format!("{element} = {value};"));
        }
    }
}
