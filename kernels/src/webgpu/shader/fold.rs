//! Folds many terms into each output, in a fixed order. Reductions, pooling and split products are all folds.
//!
//! A running total is a `vec3u`: the two words of its value, and the position that the value came from.

use super::Lowered;
use super::builder::Shader;
use super::library::{apply, from_words, to_words};
use crate::ir::{BinaryOp, ReduceOp};
use crate::{DType, Result, Scalar};

const THREADS: usize = 256;
/// Up to this extent, one thread takes all of an output's terms.
const SHORT_EXTENT: usize = 16;
/// Past it, an output gets a thread for this many terms, as far as the workgroup goes.
const TERMS_A_LANE: usize = 8;
/// Bounds a thread's loop, and with it the rounding error of a sum.
const MOST_TERMS_A_LANE: usize = 32;
/// This many neighbouring floats fill a memory transaction.
const COALESCED_WIDTH: usize = 16;
const TOTAL_WORDS: usize = 3;

#[derive(Clone, Copy)]
pub struct Fold<'a> {
    pub outputs: usize,
    /// The number of terms of each output.
    pub extent: usize,
    /// How many successive outputs have their terms side by side in memory.
    pub inner: usize,
    pub totals: &'a [(ReduceOp, DType)],
}

impl Fold<'_> {
    /// A statement that adds a term to a total. Of equal terms, `ArgMax` and `ArgMin` keep the lowest position.
    pub fn include(&self, total: usize, value: &str, position: &str) -> String {
        format!("include{total}(vec3u({}, {position}));\n", to_words(self.totals[total].1, value))
    }

    pub fn value(&self, total: usize) -> String {
        from_words(self.totals[total].1, &format!("total{total}.xy"))
    }

    /// All ones if no term was included.
    pub fn position(&self, total: usize) -> String {
        format!("total{total}.z")
    }

    /// Adds the passes. `origin` turns `output` into any `vec3u`, `visit` includes the term `term` of that `origin`,
    /// and `finish` prints the statements that take the totals of `output`, perhaps in a later shader.
    pub fn lower(
        &self,
        lowered: &mut Lowered,
        mut shader: Shader,
        origin: &str,
        visit: &str,
        finish: impl FnOnce(&mut Shader) -> String,
    ) -> Result<()> {
        let width = self.inner.min(COALESCED_WIDTH).next_power_of_two();
        let lanes = if self.extent <= SHORT_EXTENT { 1 } else { self.extent.div_ceil(TERMS_A_LANE) };
        let lanes = lanes.min(THREADS / width).next_power_of_two();
        let parts = self.extent.div_ceil(lanes * MOST_TERMS_A_LANE);
        let groups_a_part = self.outputs.div_ceil(THREADS / lanes);
        let groups = groups_a_part.saturating_mul(parts);
        for (name, value) in [
            ("outputs", self.outputs),
            ("extent", self.extent),
            ("part_extent", lanes * MOST_TERMS_A_LANE),
            ("groups_a_part", groups_a_part),
            ("width", width),
            ("width_log2", width.ilog2() as usize),
            ("lanes", lanes),
            ("lanes_log2", lanes.ilog2() as usize),
        ] {
            shader.set(name, value);
        }
        shader.define(include_str!("fold.wgsl"));
        shader.define(&format!("fn locate(output: u32) -> vec3u {{ return {origin}; }}"));
        shader.define(&format!("fn visit(origin: vec3u, term: u32) {{\n{visit}}}"));
        self.define_totals(&mut shader, lanes > 1);
        let deliver = |statements: String| format!("fn deliver(output: u32, part: u32) {{\n{statements}}}");

        if parts == 1 {
            let statements = finish(&mut shader);
            shader.define(&deliver(statements));
            return lowered.push(shader, groups, THREADS);
        }

        // Each part's totals go to scratch memory, where they are the terms of a shorter fold.
        let record = TOTAL_WORDS * self.totals.len();
        let partials = lowered.reserve(self.outputs.saturating_mul(parts).saturating_mul(record));
        let mut next = Shader::default();
        let mut save = format!("let at = {} + (part * p.outputs + output) * {record}u;\n", shader.number(partials));
        let mut restore = format!("let at = {} + (term * p.outputs + origin.x) * {record}u;\n", next.number(partials));
        for total in 0..self.totals.len() {
            let words: [_; TOTAL_WORDS] = std::array::from_fn(|word| {
                let position = format!("at + {}u", TOTAL_WORDS * total + word);
                save += &shader.store_scratch(&position, &format!("total{total}[{word}]"));
                next.load_scratch(&position)
            });
            restore += &format!("include{total}(vec3u({}));\n", words.join(", "));
        }
        shader.define(&deliver(save));
        lowered.push(shader, groups, THREADS)?;
        Self { extent: parts, inner: self.outputs, ..*self }.lower(lowered, next, "vec3u(output)", &restore, finish)
    }

    /// With a thread for each output, the shader is spared its barriers.
    fn define_totals(&self, shader: &mut Shader, has_lanes: bool) {
        let (mut clear, mut join) = (String::new(), String::new());
        for (total, &(op, dtype)) in self.totals.iter().enumerate() {
            let (ours, theirs) = (self.value(total), from_words(dtype, "other.xy"));
            shader.define(&format!(
                "var<private> total{total}: vec3u;
                fn include{total}(other: vec3u) {{
                    let a = {ours};
                    let b = {theirs};
                    total{total} = {};
                }}",
                combine(op, dtype, &format!("total{total}"))
            ));
            let bits = identity(op, dtype).to_bits(dtype);
            clear += &format!("total{total} = vec3u({}u, {}u, 0xffffffffu);\n", bits as u32, bits >> 32);
            // The totals take turns with one array, so any number of them fits in workgroup memory.
            join += &format!(
                "exchange[thread] = total{total};
                workgroupBarrier();
                if receives {{ include{total}(exchange[thread + distance]); }}
                workgroupBarrier();\n"
            );
        }
        shader.define(&format!("fn clear_totals() {{\n{clear}}}"));
        let join = if has_lanes { &join } else { "" };
        shader.define(&format!("fn join_lanes(thread: u32, distance: u32, receives: bool) {{\n{join}}}"));
    }
}

fn identity(op: ReduceOp, dtype: DType) -> Scalar {
    let [least, greatest] = match dtype {
        DType::I32 => [i32::MIN, i32::MAX].map(|bound| Scalar::Int(bound.into())),
        _ => [f64::NEG_INFINITY, f64::INFINITY].map(Scalar::Float),
    };
    match op {
        ReduceOp::Sum | ReduceOp::Mean => Scalar::Int(0),
        ReduceOp::Prod => Scalar::Int(1),
        ReduceOp::Max | ReduceOp::ArgMax => least,
        ReduceOp::Min | ReduceOp::ArgMin => greatest,
    }
}

/// Joins `total`, whose value is `a`, with `other`, whose value is `b`.
fn combine(op: ReduceOp, dtype: DType, total: &str) -> String {
    let binary = match op {
        ReduceOp::Sum | ReduceOp::Mean => BinaryOp::Add,
        ReduceOp::Prod => BinaryOp::Mul,
        ReduceOp::Max => BinaryOp::Max,
        ReduceOp::Min => BinaryOp::Min,
        ReduceOp::ArgMax | ReduceOp::ArgMin => {
            let beats = |x: &str, y: &str| {
                let operands = if op == ReduceOp::ArgMax { format!("{y}, {x}") } else { format!("{x}, {y}") };
                let ahead = apply(BinaryOp::Less, dtype, &operands);
                if dtype.is_float() { format!("({ahead} | (f32_isnan({x}) & !f32_isnan({y})))") } else { ahead }
            };
            let (wins, loses) = (beats("b", "a"), beats("a", "b"));
            return format!("select({total}, other, {wins} | (!{loses} & (other.z < {total}.z)))");
        }
    };
    format!("vec3u({}, 0u)", to_words(dtype, &apply(binary, dtype, "a, b")))
}
