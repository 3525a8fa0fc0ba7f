//! The tiled matrix product that matmul and the convolutions share. They differ only in where the operands lie.

use super::builder::{Axis, Resource, Shader};
use super::fold::Fold;
use super::{Lowered, body};
use crate::ir::{Kernel, ReduceOp, View};
use crate::{DType, Result};

/// The steps of depth that are staged in workgroup memory at a time.
const STAGED_DEPTH: usize = 16;
/// About enough workgroups to fill a GPU. A product with fewer tiles is split along its depth.
const ENOUGH_GROUPS: usize = 256;
/// Below this depth, a second pass would cost more than splitting saves.
const SHALLOWEST_SPLIT: usize = 512;
const SHALLOWEST_PART: usize = 128;
/// Bounds a thread's loops.
const DEEPEST_PART: usize = 8192;
/// For the direct product: a thread's results, a workgroup's threads, and enough threads to fill a CPU.
const DIRECT_TILE: [usize; 2] = [8, 8];
const DIRECT_THREADS: usize = 16;
const ENOUGH_THREADS: usize = 256;

/// A batch of matrices. Each step has three coordinates: a distance in the view, then an image's row and column.
pub struct Operand<'a> {
    pub view: &'a View,
    pub origin: [isize; 3],
    pub batch_step: isize,
    /// The axes that make up the rows of the left operand, or the columns of the right one.
    pub lines: Vec<Axis<3>>,
    pub depth: Vec<Axis<3>>,
    /// The height and width of the image, outside which there are zeros. Without one, only distances count.
    pub image: Option<[usize; 2]>,
}

/// Which of the kernel's elements each result is.
pub struct Destination {
    pub origin: usize,
    pub batch_step: usize,
    pub row_step: usize,
    pub columns: Vec<Axis<1>>,
}

pub struct Product<'a> {
    pub batches: usize,
    pub a: Operand<'a>,
    pub b: Operand<'a>,
    pub destination: Destination,
}

/// An axis that moves through memory alone.
pub fn linear(size: usize, step: usize) -> Axis<3> {
    (size, [step.cast_signed(), 0, 0])
}

fn volume(axes: &[Axis<3>]) -> usize {
    axes.iter().map(|&(size, _)| size).product()
}

pub fn matmul(operands: &[View]) -> Product<'_> {
    let operand = |side: usize, line_axis: usize, depth_axis: usize| {
        let view = &operands[side];
        let axis = |axis: usize| vec![(view.shape[axis], [view.strides[axis], 0, 0])];
        let (lines, depth) = (axis(line_axis), axis(depth_axis));
        Operand { view, origin: [0; 3], batch_step: view.strides[0], lines, depth, image: None }
    };
    let destination = Destination::dense(operands[0].shape[1], operands[1].shape[2]);
    Product { batches: operands[0].shape[0], a: operand(0, 1, 2), b: operand(1, 2, 1), destination }
}

impl Destination {
    pub fn dense(rows: usize, columns: usize) -> Self {
        Self { origin: 0, batch_step: rows * columns, row_step: columns, columns: vec![(columns, [1])] }
    }

    /// Defines `element_of(batch, column)`, for row 0.
    fn define(&self, shader: &mut Shader) {
        shader.define_map("column_distance", &self.columns);
        let (origin, step) = (shader.number(self.origin), shader.number(self.batch_step));
        shader.define(&format!(
            "fn element_of(batch: u32, column: u32) -> u32 {{
                return {origin} + batch * {step} + column_distance(column);
            }}"
        ));
    }
}

/// Tiles that one shader computes: a tile's proportions are parameters, and its area is not.
struct Family {
    /// The side of a thread's square of sums, in blocks of four.
    blocks: usize,
    /// Rows and columns, with the squarest first.
    tiles: &'static [[usize; 2]],
}

/// For results that would leave most of a medium tile empty, such as the gradient of a few small filters.
const SMALL: Family = Family { blocks: 1, tiles: &[[16, 16], [8, 32], [32, 8], [4, 64], [64, 4]] };
const MEDIUM: Family = Family { blocks: 1, tiles: &[[32, 32], [16, 64], [64, 16], [8, 128], [128, 8]] };
const LARGE: Family = Family { blocks: 2, tiles: &[[64, 128], [128, 64]] };

fn tile_count(size: [usize; 2], tile: [usize; 2]) -> usize {
    size[0].div_ceil(tile[0]) * size[1].div_ceil(tile[1])
}

/// The vectors from one staged step to the next. The extra one spreads a quad's steps over the memory banks.
fn pitch(lines: usize) -> usize {
    lines / 4 + 1
}

impl Family {
    /// The tile that covers a result with the least waste, and how many it takes.
    fn best(&self, size: [usize; 2]) -> ([usize; 2], usize) {
        let counted = self.tiles.iter().map(|&tile| (tile, tile_count(size, tile)));
        counted.min_by_key(|&(_, count)| count).expect("a family has tiles")
    }

    fn choose(batches: usize, size: [usize; 2], depth: usize) -> &'static Self {
        let ([rows, columns], large_tiles) = LARGE.best(size);
        let is_mostly_full = size[0] * size[1] / large_tiles >= rows * columns * 3 / 4;
        if is_mostly_full && (batches * large_tiles).saturating_mul(depth.div_ceil(SHALLOWEST_PART)) >= ENOUGH_GROUPS {
            &LARGE
        } else if depth >= SHALLOWEST_SPLIT && SMALL.best(size).1 == 1 {
            &SMALL
        } else {
            &MEDIUM
        }
    }

    fn threads(&self) -> usize {
        self.tiles[0][0] * self.tiles[0][1] / (4 * self.blocks).pow(2)
    }

    fn define(&self, shader: &mut Shader) {
        let vectors =
            self.tiles.iter().map(|tile| STAGED_DEPTH * (pitch(tile[0]) + pitch(tile[1]))).fold(0, usize::max);
        shader.define(&format!(
            "const BLOCKS = {}u;\nconst DEPTH = {STAGED_DEPTH}u;\nconst STAGED_VECTORS = {vectors}u;",
            self.blocks
        ));
        shader.define(include_str!("product.wgsl"));
    }
}

impl Operand<'_> {
    /// Whether memory is closer along the depth than from one line to the next.
    fn is_deep(&self) -> bool {
        let nearest = |axes: &[Axis<3>]| {
            let moving = axes.iter().rfind(|&&(size, _)| size > 1);
            moving.map_or(usize::MAX, |(_, steps)| steps.iter().map(|step| step.unsigned_abs()).sum())
        };
        nearest(&self.depth) < nearest(&self.lines)
    }

    fn define_staging(&self, shader: &mut Shader, side: &str, tile_lines: usize, staged: usize) {
        for (name, value) in [
            ("quads", tile_lines / 4),
            ("pitch", pitch(tile_lines)),
            ("staged", staged),
            ("is_deep", self.is_deep().into()),
        ] {
            shader.set(&format!("{side}_{name}"), value);
        }
        shader.define(&include_str!("product_staging.wgsl").replace("SIDE", side));
    }

    fn define(&self, shader: &mut Shader, side: &str, tile_lines: usize) {
        let lines = volume(&self.lines);
        shader.set(&format!("{side}_lines"), lines);
        shader.set(&format!("{side}_tiles"), lines.div_ceil(tile_lines));
        shader.define_map(&format!("{side}_line"), &self.lines);
        shader.define_map(&format!("{side}_depth"), &self.depth);
        let (start, origin, step) =
            (shader.start(self.view), shader.numbers(self.origin), shader.number(self.batch_step));
        let mut load = |position| shader.load(Resource::Slot(self.view.slot), DType::F32, position);
        let read = match self.image {
            None => format!("return {};", load("at.x")),
            Some(size) => {
                let pixel = load("select(0u, at.x + at.y * size.y + at.z, inside)");
                let size = shader.numbers(size);
                format!("let size = {size};\nlet inside = all(at.yz < size);\nreturn select(0.0, {pixel}, inside);")
            }
        };
        shader.define(&format!(
            "fn {side}_batch(batch: u32) -> vec3u {{ return {origin} + vec3u({start} + batch * {step}, 0u, 0u); }}
            fn {side}_read(at: vec3u) -> f32 {{ {read} }}"
        ));
        shader.define(&include_str!("product_operand.wgsl").replace("SIDE", side));
    }
}

/// The depth that each tile is summed over at a time.
fn part_depth(depth: usize, tiles: usize, enough: usize) -> usize {
    let parts = if depth < SHALLOWEST_SPLIT { 1 } else { (enough / tiles).max(1) };
    depth.div_ceil(parts).clamp(SHALLOWEST_PART, DEEPEST_PART).next_multiple_of(STAGED_DEPTH)
}

impl Product<'_> {
    pub fn lower(&self, lowered: &mut Lowered, kernel: &Kernel) -> Result<()> {
        let (size, depth) = ([volume(&self.a.lines), volume(&self.b.lines)], volume(&self.a.depth));
        let family = (!lowered.is_software).then(|| Family::choose(self.batches, size, depth));
        let tile = family.map_or(DIRECT_TILE, |family| family.best(size).0);
        let tiles = self.batches * tile_count(size, tile);
        let part_depth = part_depth(depth, tiles, if family.is_some() { ENOUGH_GROUPS } else { ENOUGH_THREADS });
        let parts = depth.div_ceil(part_depth).max(1);

        let mut shader = Shader::default();
        shader.set("batches", self.batches);
        shader.set("depth", depth);
        shader.set("part_depth", part_depth);
        shader.define(include_str!("product_block.wgsl"));
        self.a.define(&mut shader, "a", tile[0]);
        self.b.define(&mut shader, "b", tile[1]);
        let (groups, threads) = if let Some(family) = family {
            family.define(&mut shader);
            self.a.define_staging(&mut shader, "a", tile[0], 0);
            self.b.define_staging(&mut shader, "b", tile[1], STAGED_DEPTH * pitch(tile[0]));
            (tiles.saturating_mul(parts), family.threads())
        } else {
            shader.set("parts", parts);
            shader.define(include_str!("product_direct.wgsl"));
            (tiles.saturating_mul(parts).div_ceil(DIRECT_THREADS), DIRECT_THREADS)
        };

        let results = self.batches * size[0] * size[1];
        let partials = (parts > 1).then(|| lowered.reserve(results.saturating_mul(parts)));
        let (row_step, place, deliver) = if let Some(partials) = partials {
            let place =
                format!("{} + (part * p.batches + batch) * p.a_lines * p.b_lines + column", shader.number(partials));
            (size[1], place, shader.store(Resource::Scratch, DType::F32, "place", "sum"))
        } else {
            self.destination.define(&mut shader);
            let epilogue = body::epilogue(&mut shader, kernel, "place", "sum");
            (self.destination.row_step, "element_of(batch, column)".to_owned(), epilogue)
        };
        shader.set("row_step", row_step);
        shader.define(&format!(
            "fn column_place(part: u32, batch: u32, column: u32) -> u32 {{ return {place}; }}
            fn deliver(place: u32, sum: f32) {{\n{deliver}}}"
        ));
        lowered.push(shader, groups, threads)?;

        let Some(partials) = partials else { return Ok(()) };
        let fold = Fold { outputs: results, extent: parts, inner: results, totals: &[(ReduceOp::Sum, DType::F32)] };
        self.sum_parts(lowered, kernel, &fold, partials)
    }

    /// Adds up the partial products that start at `partials` in scratch memory, and runs the body on the sums.
    fn sum_parts(&self, lowered: &mut Lowered, kernel: &Kernel, fold: &Fold, partials: usize) -> Result<()> {
        let mut shader = Shader::default();
        let origin = format!("vec3u({} + output)", shader.number(partials));
        let visit = fold.include(0, &shader.load(Resource::Scratch, DType::F32, "origin.x + term * p.outputs"), "0u");
        fold.lower(lowered, shader, &origin, &visit, |shader| {
            self.destination.define(shader);
            shader.set("rows", volume(&self.a.lines));
            shader.set("columns", volume(&self.b.lines));
            shader.set("row_step", self.destination.row_step);
            let element =
                "element_of(output / p.columns / p.rows, output % p.columns) + output / p.columns % p.rows * p.row_step";
            body::epilogue(shader, kernel, element, &fold.value(0))
        })
    }
}
