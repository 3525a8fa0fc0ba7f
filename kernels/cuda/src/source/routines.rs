//! Our own routines: calls into `library/`, with the kernel's body run on each result.

use super::builder::Builder;
use super::{Lowering, Place, TILE};
use gradbook_kernels::ir::{ConvGeometry, Kernel, PoolGeometry, PoolKind, Routine, RoutineCall, ScatterMode, View};
use gradbook_kernels::{Result, ensure};

/// The least part of a product's sums that is worth a block of its own.
const LEAST_CHUNK: usize = 128;
/// How many of a scatter's updates are sorted by comparing each with each, before merging takes over.
const FIRST_RUN: usize = 64;

/// `[batch, m, n, k]`, for the routines that are products.
pub fn product_sizes(call: &RoutineCall) -> Option<[usize; 4]> {
    let (Routine::Conv(g) | Routine::ConvInputGradient(g) | Routine::ConvWeightGradient(g)) = &call.routine else {
        let (a, b) = (&call.operands.first()?.shape, &call.operands.get(1)?.shape);
        return (call.routine == Routine::Matmul).then(|| [a[0], a[1], b[2], a[2]]);
    };
    let [taps, inputs, outputs] = [g.window, g.input, g.output()].map(|[height, width]| height * width);
    let (ins, outs) = (g.in_channels / g.groups, g.out_channels / g.groups);
    Some(match call.routine {
        Routine::Conv(_) => [g.groups, outs, g.batch * outputs, ins * taps],
        Routine::ConvInputGradient(_) => [g.groups, ins, g.batch * inputs, outs * taps],
        _ => [g.groups, outs, ins * taps, g.batch * outputs],
    })
}

impl Builder {
    fn origins(&mut self, views: &[View]) -> String {
        views.iter().map(|view| self.origin(view)).collect::<Vec<_>>().join(", ")
    }

    fn matrix_strides(&mut self, view: &View) -> String {
        let strides: Vec<_> = view.strides.iter().map(|&stride| self.stride(stride)).collect();
        format!("Strides<I>{{{}}}", strides.join(", "))
    }

    fn convolution(&mut self, g: &ConvGeometry) -> String {
        let channels = self.sizes([g.groups, g.in_channels / g.groups, g.out_channels / g.groups]);
        let pairs = [g.input, g.output(), g.window, g.stride, g.padding, g.dilation];
        let [down, across] = [0, 1].map(|axis| self.sizes(pairs.map(|pair| pair[axis])));
        format!("Convolution<I>{{{channels}, {{{down}}}, {{{across}}}}}")
    }
}

impl Lowering {
    pub(super) fn routine(&mut self, kernel: &Kernel, call: &RoutineCall) -> Result<()> {
        let operands = &call.operands;
        match &call.routine {
            Routine::Matmul => self.product(kernel, call, "matmul", |code| {
                format!("{}, {}", code.matrix_strides(&operands[0]), code.matrix_strides(&operands[1]))
            }),
            Routine::Conv(g) => self.product(kernel, call, "convolve", |code| code.convolution(g)),
            Routine::ConvInputGradient(g) => self.product(kernel, call, "input_gradient", |code| code.convolution(g)),
            Routine::ConvWeightGradient(g) => self.product(kernel, call, "weight_gradient", |code| code.convolution(g)),
            Routine::Pool(g) => self.pooling(kernel, operands, g, ""),
            Routine::PoolGradient(g) => self.pooling(kernel, operands, g, "_gradient"),
            Routine::Scatter(mode) => return self.scatter(kernel, operands, *mode),
        }
        Ok(())
    }

    fn product(&mut self, kernel: &Kernel, call: &RoutineCall, name: &str, geometry: impl Fn(&mut Builder) -> String) {
        let ([batch, m, n, k], dtype) = (product_sizes(call).expect("it is a product"), call.operands[0].dtype);
        let tiles = batch * m.div_ceil(TILE) * n.div_ceil(TILE);
        // Few tiles with long sums, as in a weight's gradient, would leave most of the card idle.
        let chunk = k.div_ceil((2 * self.processors / tiles).min(k / LEAST_CHUNK).max(1));
        let parts = k.div_ceil(chunk);
        let partials = (parts > 1).then(|| self.scratch(parts * kernel.len * dtype.size()));

        let mut code = Builder::new(self.wide);
        let (sizes, geometry) = (code.sizes([batch, m, n, k, parts, chunk]), geometry(&mut code));
        let operands = code.origins(&call.operands);
        code.line(format!("{name}(Product<I>{{{sizes}}}, {geometry}, {operands}, [&](I i, {dtype} produced) {{"));
        match partials.map(|place| code.pointer(place, dtype)) {
            Some(partials) => code.line(format!("{partials}[i] = produced;")),
            None => code.body(kernel),
        }
        code.line("});");
        self.launch(code, tiles * parts);
        if let Some(partials) = partials {
            self.epilogue(kernel, partials, dtype, parts);
        }
    }

    fn pooling(&mut self, kernel: &Kernel, operands: &[View], g: &PoolGeometry, suffix: &str) {
        let function = match g.kind {
            PoolKind::Max => format!("max_pool{suffix}"),
            kind => format!("average_pool{suffix}<{}>", kind == PoolKind::AverageWithPadding),
        };
        self.each_element(kernel.len, |code| {
            let pairs = [g.input, g.output, g.window, g.stride, g.padding];
            let [down, across] = [0, 1].map(|axis| code.sizes(pairs.map(|pair| pair[axis])));
            let operands = code.origins(operands);
            code.line(format!(
                "const auto produced = {function}(Pooling<I>{{{{{down}}}, {{{across}}}}}, i, {operands});"
            ));
            code.body(kernel);
        });
    }

    fn scatter(&mut self, kernel: &Kernel, operands: &[View], mode: ScatterMode) -> Result<()> {
        let (base, index, updates) = (&operands[0], &operands[1], &operands[2]);
        let count = index.element_count();
        ensure!(u32::try_from(count).is_ok(), Unsupported, "cuda: a scatter takes fewer than 2^32 rows, not {count}");
        let sorted = self.sorted_keys(index);
        self.each_element(kernel.len, |code| {
            let sizes = code.sizes([base.shape[1], base.shape[2], count]);
            let (sorted, updates, base) = (code.pointer(sorted, "uint64"), code.origin(updates), code.element(base));
            let adds = mode == ScatterMode::Add;
            code.line(format!("const auto produced = scatter<{adds}>(i, {sizes}, {sorted}, {updates}, {base});"));
            code.body(kernel);
        });
        Ok(())
    }

    fn sorted_keys(&mut self, index: &View) -> Place {
        let count = index.element_count();
        let [mut sorted, mut spare] = [(); 2].map(|()| self.scratch(count * size_of::<u64>()));
        self.each_element(count, |code| {
            let (sizes, rows, to) =
                (code.sizes([count, FIRST_RUN]), code.origin(index), code.pointer(sorted, "uint64"));
            code.line(format!("sort_runs(i, {sizes}, {rows}, {to});"));
        });
        let mut run = FIRST_RUN;
        while run < count {
            self.each_element(count, |code| {
                let (sizes, [from, to]) =
                    (code.sizes([count, run]), [sorted, spare].map(|at| code.pointer(at, "uint64")));
                code.line(format!("merge_runs(i, {sizes}, {from}, {to});"));
            });
            (sorted, spare, run) = (spare, sorted, 2 * run);
        }
        sorted
    }
}
