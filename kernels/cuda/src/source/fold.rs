//! Reductions. The first pass runs the body, and each later one folds the partial results of the pass before.

use super::builder::Builder;
use super::{Lowering, Place, THREADS};
use gradbook_kernels::DType;
use gradbook_kernels::ir::{Kernel, Reduce, ReduceOp, Reduction};

/// The most elements that one thread adds up in a row, which bounds a sum's rounding error.
const RUN: usize = 64;
/// Threads whose loads of neighbouring elements become one access to memory.
const WARP: usize = 32;

/// Where a pass leaves one reduction's values and, for `ArgMax` and `ArgMin`, their positions.
#[derive(Clone, Copy)]
struct Partials {
    values: Place,
    positions: Option<Place>,
}

fn fold_type(op: ReduceOp) -> &'static str {
    match op {
        ReduceOp::Sum | ReduceOp::Mean => "Sum",
        ReduceOp::Prod => "Prod",
        ReduceOp::Max => "Max",
        ReduceOp::Min => "Min",
        ReduceOp::ArgMax => "ArgMax",
        ReduceOp::ArgMin => "ArgMin",
    }
}

/// How many threads share a result, and how far apart they are, such that neighbours read neighbouring elements.
fn lanes(outer: usize, extent: usize, inner: usize) -> (usize, usize) {
    let wanted = extent.div_ceil(4).next_power_of_two();
    if inner == 1 {
        return (wanted.min(THREADS), 1);
    }
    let lanes = wanted.min(THREADS / (outer * inner).next_power_of_two().min(WARP));
    (lanes, THREADS / lanes)
}

impl Lowering {
    pub(super) fn reduction(&mut self, kernel: &Kernel, reduce: &Reduce) {
        let (&Reduce { outer, mut extent, inner, ref results }, dtypes) = (reduce, kernel.dtypes());
        let mut earlier: Option<Vec<Partials>> = None;
        loop {
            let (lanes, lane_step) = lanes(outer, extent, inner);
            let parts = extent.div_ceil(lanes * RUN);
            let tasks = (outer * inner).div_ceil(THREADS / lanes) * parts;
            let destination =
                |result: &Reduction| self.destination(result, dtypes[result.value], outer * parts * inner, parts == 1);
            let destinations: Vec<_> = results.iter().map(destination).collect();
            let folds = || (0..).zip(results).map(|(n, result)| (n, fold_type(result.op), dtypes[result.value]));

            let mut code = Builder::new(self.wide);
            let (sizes, end) =
                (code.sizes([outer, extent, inner, parts, lanes * RUN, lanes, lane_step]), code.sizes([tasks]));
            code.line(format!("const Folding<I> f{{{sizes}}};"));
            code.line(format!("for (I task = blockIdx.x; task < {end}; task += gridDim.x) {{"));
            code.line("const Share<I> share = share_of(f, task);");
            folds()
                .for_each(|(n, op, dtype)| code.line(format!("Partial<{dtype}> r{n}{{{op}::start<{dtype}>(), -1}};")));
            code.line(
                "for (I e = share.first; e < share.end; e += f.lanes) {\nconst I i = share.origin + e * f.inner;",
            );
            if earlier.is_none() {
                code.body(kernel);
            }
            for (n, op, dtype) in folds() {
                let element = match &earlier {
                    None => format!("v{}, e", results[n].value),
                    Some(earlier) => {
                        let Partials { values, positions } = earlier[n];
                        let position = positions.map(|place| code.pointer(place, DType::I64) + "[i]");
                        format!("{}[i], {}", code.pointer(values, dtype), position.as_deref().unwrap_or("e"))
                    }
                };
                code.line(format!("r{n} = {op}::merge(r{n}, Partial<{dtype}>{{{element}}});"));
            }
            code.line("}");
            for (n, op, dtype) in folds() {
                code.line(format!("r{n} = fold_lanes<{op}>(f, share.lane, r{n});"));
                let Partials { values, positions } = destinations[n];
                let mut value = format!("r{n}.value");
                if results[n].op == ReduceOp::Mean {
                    value += &format!(" / {dtype}({})", code.sizes([if parts == 1 { reduce.extent } else { 1 }]));
                }
                let values = code.pointer(values, dtype);
                code.line(format!("if (share.writes) {values}[share.result] = {value};"));
                if let Some(positions) = positions.map(|place| code.pointer(place, DType::I64)) {
                    code.line(format!("if (share.writes) {positions}[share.result] = r{n}.at;"));
                }
            }
            code.line("}");
            self.launch(code, tasks);
            if parts == 1 {
                return;
            }
            (extent, earlier) = (parts, Some(destinations));
        }
    }

    fn destination(&mut self, result: &Reduction, dtype: DType, len: usize, is_last: bool) -> Partials {
        let mut place = |is_result: bool, dtype: DType| {
            if is_last && is_result { Place::Slot(result.slot) } else { self.scratch(len * dtype.size()) }
        };
        let ranks = matches!(result.op, ReduceOp::ArgMax | ReduceOp::ArgMin);
        Partials { values: place(!ranks, dtype), positions: ranks.then(|| place(true, DType::I64)) }
    }
}
