//! Assembles one shader: its parameters, its bindings, and the ways in which it addresses them.

use super::library::{from_words, to_words};
use crate::ir::{ArgId, Slot, View};
use crate::{DType, Error, Result};
use std::collections::BTreeSet;
use std::fmt::Display;

const MOST_GROUPS_A_DIMENSION: u32 = 65_535;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Resource {
    Slot(Slot),
    Scratch,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Read,
    Write,
    /// For elements that share a word, which different threads write.
    Atomic,
}

/// One field of a shader's uniform block.
#[derive(Clone, Copy)]
pub enum Word {
    Fixed(u32),
    Low(ArgId),
    High(ArgId),
}

/// One dispatch. Binding 0 holds the parameters, and `bindings` follow it.
pub struct Pass {
    /// Without the library's functions, which [`super::link`] adds.
    pub source: String,
    pub parameters: Vec<Word>,
    pub bindings: Vec<(Resource, Access)>,
    pub grid: [u32; 2],
}

/// A size, and how far one step along it moves each of `N` coordinates.
pub type Axis<const N: usize> = (usize, [isize; N]);

#[derive(Default)]
pub struct Shader {
    parameters: Vec<(String, Result<Word>)>,
    bindings: Vec<(Resource, Access)>,
    accessors: BTreeSet<String>,
    definitions: String,
}

/// Shaders count in `u32`, and rely on it to wrap for negative steps.
pub fn fit(value: impl TryInto<i32> + Display + Copy) -> Result<u32> {
    let too_large = |_| Error::Unsupported(format!("webgpu: {value} is too large a size: the most is {}", i32::MAX));
    value.try_into().map(i32::cast_unsigned).map_err(too_large)
}

impl Shader {
    pub fn define(&mut self, wgsl: &str) {
        self.definitions.extend([wgsl, "\n"]);
    }

    pub fn defines(&self, wgsl: &str) -> bool {
        self.definitions.contains(wgsl)
    }

    /// Gives a value to `p.<name>`.
    pub fn set(&mut self, name: &str, value: impl TryInto<i32> + Display + Copy) {
        self.parameters.push((name.to_owned(), fit(value).map(Word::Fixed)));
    }

    fn unnamed(&mut self, word: Result<Word>) -> String {
        let name = format!("word{}", self.parameters.len());
        let field = format!("p.{name}");
        self.parameters.push((name, word));
        field
    }

    /// An expression for `value` that keeps it out of the shader's text.
    pub fn number(&mut self, value: impl TryInto<i32> + Display + Copy) -> String {
        self.unnamed(fit(value).map(Word::Fixed))
    }

    /// A `u32` for one value, or a vector for more.
    pub fn numbers<const N: usize>(&mut self, values: [impl TryInto<i32> + Display + Copy; N]) -> String {
        let fields = values.map(|value| self.number(value)).join(", ");
        if N == 1 { fields } else { format!("vec{N}u({fields})") }
    }

    /// The two words of a run-time argument.
    pub fn argument(&mut self, arg: ArgId) -> String {
        format!("vec2u({}, {})", self.unnamed(Ok(Word::Low(arg))), self.unnamed(Ok(Word::High(arg))))
    }

    /// The position of a view's element 0.
    pub fn start(&mut self, view: &View) -> String {
        self.unnamed(Ok(view.offset.map_or(Word::Fixed(0), Word::Low)))
    }

    /// Defines `fn <name>(index: u32)`, which splits its index into row-major digits over `axes` and sums their steps.
    pub fn define_map<const N: usize>(&mut self, name: &str, axes: &[Axis<N>]) {
        let result = if N == 1 { "u32".to_owned() } else { format!("vec{N}u") };
        let mut wgsl = format!("fn {name}(index: u32) -> {result} {{\nvar rest = index;\nvar at = {result}();\n");
        for &(size, steps) in axes[1..].iter().rev() {
            let (size, steps) = (self.number(size), self.numbers(steps));
            wgsl += &format!("{{ let next = rest / {size}; at += (rest - next * {size}) * {steps}; rest = next; }}\n");
        }
        wgsl += &format!("return at + rest * {};\n}}", self.numbers(axes[0].1));
        self.define(&wgsl);
    }

    /// The position of the view's element `i`.
    pub fn position(&mut self, view: &View) -> String {
        let name = format!("view{}", self.parameters.len());
        let axes: Vec<_> = view.shape.iter().zip(&view.strides).map(|(&size, &stride)| (size, [stride])).collect();
        self.define_map(&name, &axes);
        format!("{} + {name}(i)", self.start(view))
    }

    /// A buffer is bound once however it is used, since WebGPU forbids a writable binding to have an alias.
    fn bind(&mut self, resource: Resource, access: Access) -> usize {
        let known = self.bindings.iter().position(|&(bound, _)| bound == resource);
        let index = known.unwrap_or_else(|| {
            self.bindings.push((resource, access));
            self.bindings.len() - 1
        });
        self.bindings[index].1 = self.bindings[index].1.max(access);
        index + 1
    }

    /// An expression for the element at `position`.
    pub fn load(&mut self, resource: Resource, dtype: DType, position: &str) -> String {
        let (binding, size) = (self.bind(resource, Access::Read), dtype.size());
        let words = match size {
            8 => format!("word{binding}(2u * at), word{binding}(2u * at + 1u)"),
            4 => format!("word{binding}(at), 0u"),
            _ => format!("(word{binding}(at / {}u) >> {}) & {}u, 0u", 4 / size, shift(size), mask(size)),
        };
        let name = format!("load{binding}_{dtype}");
        self.accessors.insert(format!("fn {name}(at: u32) -> vec2u {{ return vec2u({words}); }}\n"));
        from_words(dtype, &format!("{name}({position})"))
    }

    /// An expression for the element that lies `distance` past the view's first.
    pub fn load_from(&mut self, view: &View, distance: &str) -> String {
        let start = self.start(view);
        self.load(Resource::Slot(view.slot), view.dtype, &format!("{start} + {distance}"))
    }

    /// A statement that writes the element at `position`.
    pub fn store(&mut self, resource: Resource, dtype: DType, position: &str, value: &str) -> String {
        let size = dtype.size();
        let binding = self.bind(resource, if size < 4 { Access::Atomic } else { Access::Write });
        let statements = match size {
            8 => format!("buffer{binding}[2u * at] = words.x; buffer{binding}[2u * at + 1u] = words.y;"),
            4 => format!("buffer{binding}[at] = words.x;"),
            // Only this thread changes the element, so flipping the bits that differ leaves its neighbours alone.
            _ => {
                let (word, shift, mask) = (format!("at / {}u", 4 / size), shift(size), mask(size));
                let flips = format!("(word{binding}({word}) ^ (words.x << {shift})) & ({mask}u << {shift})");
                format!("atomicXor(&buffer{binding}[{word}], {flips});")
            }
        };
        let name = format!("store{binding}_{dtype}");
        self.accessors.insert(format!("fn {name}(at: u32, words: vec2u) {{ {statements} }}\n"));
        format!("{name}({position}, {});\n", to_words(dtype, value))
    }

    /// An expression for a `u32` of scratch memory.
    pub fn load_scratch(&mut self, position: &str) -> String {
        format!("buffer{}[{position}]", self.bind(Resource::Scratch, Access::Read))
    }

    pub fn store_scratch(&mut self, position: &str, word: &str) -> String {
        format!("buffer{}[{position}] = {word};\n", self.bind(Resource::Scratch, Access::Write))
    }

    /// The first `groups` workgroups run `work`, and those after them `ride`.
    pub fn finish(mut self, groups: usize, riding_groups: usize, threads: usize) -> Result<Pass> {
        let count = fit(groups.saturating_add(riding_groups))?;
        let height = count.div_ceil(MOST_GROUPS_A_DIMENSION);
        let width = count.div_ceil(height);
        self.set("groups", groups);
        self.set("grid_width", width);

        let fields: String = self.parameters.iter().map(|(name, _)| format!("{name}: u32, ")).collect();
        let buffers: String = self.bindings.iter().zip(1..).map(|(&(_, access), at)| declare(at, access)).collect();
        let source = format!(
            "const THREADS = {threads}u;
            struct Parameters {{ {fields}}}
            @group(0) @binding(0) var<uniform> p: Parameters;
            {buffers}{}{}
            @compute @workgroup_size(THREADS)
            fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {{
                let group = id.y * p.grid_width + id.x;
                if group < p.groups {{ work(group, thread); }} else {{ ride((group - p.groups) * THREADS + thread); }}
            }}",
            String::from_iter(self.accessors),
            self.definitions
        );
        let parameters = self.parameters.into_iter().map(|(_, word)| word).collect::<Result<_>>()?;
        Ok(Pass { source, parameters, bindings: self.bindings, grid: [width, height] })
    }
}

/// Where in its word the packed element at position `at` starts, in bits.
fn shift(size: usize) -> String {
    format!("(at % {}u * {}u)", 4 / size, 8 * size)
}

fn mask(size: usize) -> u32 {
    (1 << (8 * size)) - 1
}

/// A buffer, and the function that reads a word of it.
fn declare(binding: usize, access: Access) -> String {
    let (mode, element, word) = match access {
        Access::Read => ("read", "u32", format!("buffer{binding}[at]")),
        Access::Write => ("read_write", "u32", format!("buffer{binding}[at]")),
        Access::Atomic => ("read_write", "atomic<u32>", format!("atomicLoad(&buffer{binding}[at])")),
    };
    format!(
        "@group(0) @binding({binding}) var<storage, {mode}> buffer{binding}: array<{element}>;
        fn word{binding}(at: u32) -> u32 {{ return {word}; }}\n"
    )
}
