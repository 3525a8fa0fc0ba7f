//! Collects one function's statements, and the words that it reads.

use super::{Launch, Place, Word};
use gradbook_kernels::DType;
use gradbook_kernels::ir::{ArgId, View};

/// Sizes below this leave a 32-bit position room for sums of a few of them.
pub const NARROW_LIMIT: usize = 1 << 28;

pub struct Builder {
    declarations: String,
    statements: String,
    words: Vec<Word>,
    wide: bool,
}

impl Builder {
    pub fn new(wide: bool) -> Self {
        Self { declarations: String::new(), statements: String::new(), words: Vec::new(), wide }
    }

    pub fn line(&mut self, statement: impl AsRef<str>) {
        self.statements.extend([statement.as_ref(), "\n"]);
    }

    /// The name of a constant that `convert` makes from a new word.
    fn declare(&mut self, word: Word, convert: &str) -> String {
        let number = self.words.len();
        self.words.push(word);
        self.declarations += &format!("const auto w{number} = {convert}(words[{number}]);\n");
        format!("w{number}")
    }

    pub fn stride(&mut self, stride: isize) -> String {
        self.wide |= stride.unsigned_abs() >= NARROW_LIMIT;
        self.declare(Word::Fixed(stride as u64), "I")
    }

    /// Their names, with commas between.
    pub fn sizes(&mut self, sizes: impl IntoIterator<Item = usize>) -> String {
        sizes.into_iter().map(|size| self.stride(size as isize)).collect::<Vec<_>>().join(", ")
    }

    /// As the dtype is held in memory.
    pub fn arg(&mut self, arg: ArgId, dtype: &str) -> String {
        self.declare(Word::Arg(arg), &format!("from_bits<{dtype}>"))
    }

    pub fn pointer(&mut self, place: Place, dtype: impl std::fmt::Display) -> String {
        self.declare(Word::Address(place, None), &format!("({dtype}*)"))
    }

    /// A pointer to the view's element 0.
    pub fn origin(&mut self, view: &View) -> String {
        let dtype: DType = view.dtype;
        let word = Word::Address(Place::Slot(view.slot), view.offset.map(|arg| (arg, dtype)));
        self.declare(word, &format!("({dtype}*)"))
    }

    /// How far the view's element `i` lies from its element 0.
    pub fn position(&mut self, view: &View) -> String {
        if view.is_contiguous() {
            return "i".into();
        }
        let mut terms = Vec::new();
        for (axis, &stride) in view.strides.iter().enumerate().filter(|(_, stride)| **stride != 0) {
            let mut term = String::from("i");
            if axis + 1 < view.shape.len() {
                term += &format!(" / {}", self.sizes([view.shape[axis + 1..].iter().product()]));
            }
            if axis > 0 {
                term += &format!(" % {}", self.sizes([view.shape[axis]]));
            }
            terms.push(format!("{term} * {}", self.stride(stride)));
        }
        if terms.is_empty() { "0".into() } else { terms.join(" + ") }
    }

    pub fn element(&mut self, view: &View) -> String {
        format!("{}[{}]", self.origin(view), self.position(view))
    }

    pub fn finish(self, blocks: u32) -> Launch {
        let index = if self.wide { DType::I64 } else { DType::I32 };
        Launch {
            text: format!("using I = {index};\n{}{}", self.declarations, self.statements),
            words: self.words,
            blocks,
        }
    }
}
