//! A layout behind a pointer. Recording moves and copies values many times for each operator, so they must be small.

use crate::layout::Layout;
use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

/// A step has few distinct layouts, and this many places seldom make two of them meet.
const PLACES: usize = 256;

thread_local! {
    /// Finding a layout here touches less memory than making another.
    static REMEMBERED: RefCell<[Option<SharedLayout>; PLACES]> = const { RefCell::new([const { None }; PLACES]) };
}

/// These are too short to repay a call of `memcmp`.
fn same<T: PartialEq>(a: &[T], b: &[T]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b)
}

struct Described {
    layout: Layout,
    len: usize,
    is_contiguous: bool,
    /// Whether it is exactly what [`Layout::dense`] gives.
    is_dense: bool,
}

/// `clone` gives a [`Layout`] of one's own, and [`Self::share`] another pointer.
pub(crate) struct SharedLayout(Rc<Described>);

impl SharedLayout {
    /// The layout at the place that `words` choose if it `fits`, or else a new one, which takes that place.
    fn remembered(words: impl Iterator<Item = usize>, fits: impl Fn(&Self) -> bool, make: impl Fn() -> Layout) -> Self {
        let hash = words.fold(1u32, |hash, word| (hash ^ word as u32).wrapping_mul(0x9e37_79b1).rotate_left(15));
        REMEMBERED.with_borrow_mut(|places| match &mut places[hash as usize % PLACES] {
            Some(known) if fits(known) => known.share(),
            place => {
                let layout = make();
                let is_contiguous = layout.is_contiguous();
                let is_dense = is_contiguous && layout == Layout::dense(&layout.shape);
                let described = Described { len: layout.len(), is_contiguous, is_dense, layout };
                place.insert(Self(Rc::new(described))).share()
            }
        })
    }

    pub fn new(layout: &Layout) -> Self {
        let Layout { shape, strides, offset } = layout;
        let words = shape.iter().zip(strides).map(|(&size, &stride)| size ^ (stride as usize) << 12).chain([*offset]);
        let fits = |known: &Self| known.offset == *offset && known.has_shape(shape) && same(&known.strides, strides);
        Self::remembered(words, fits, || layout.clone())
    }

    pub fn dense(shape: &[usize]) -> Self {
        let fits = |known: &Self| known.0.is_dense && known.has_shape(shape);
        Self::remembered(shape.iter().copied(), fits, || Layout::dense(shape))
    }

    /// Every element at position 0.
    pub fn splat(shape: &[usize]) -> Self {
        if shape.is_empty() { Self::dense(shape) } else { Self::new(&Layout::splat(shape)) }
    }

    pub fn share(&self) -> Self {
        Self(Rc::clone(&self.0))
    }

    pub fn has_shape(&self, shape: &[usize]) -> bool {
        same(&self.shape, shape)
    }

    pub fn len(&self) -> usize {
        self.0.len
    }

    pub fn is_contiguous(&self) -> bool {
        self.0.is_contiguous
    }
}

impl Deref for SharedLayout {
    type Target = Layout;

    fn deref(&self) -> &Layout {
        &self.0.layout
    }
}
