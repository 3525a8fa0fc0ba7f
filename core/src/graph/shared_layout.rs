//! A layout behind a pointer. Recording moves and copies values many times for each operator, so they must be small.

use crate::layout::Layout;
use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

/// A step has few distinct shapes, and this many places seldom make two of them meet.
const REMEMBERED: usize = 128;

thread_local! {
    static DENSE: RefCell<[Option<SharedLayout>; REMEMBERED]> = const { RefCell::new([const { None }; REMEMBERED]) };
}

struct Described {
    layout: Layout,
    len: usize,
    is_contiguous: bool,
}

/// `clone` gives a [`Layout`] of one's own, and [`Self::share`] another pointer.
pub(crate) struct SharedLayout(Rc<Described>);

impl SharedLayout {
    pub fn new(layout: Layout) -> Self {
        Self(Rc::new(Described { len: layout.len(), is_contiguous: layout.is_contiguous(), layout }))
    }

    pub fn dense(shape: &[usize]) -> Self {
        let hash =
            shape.iter().fold(1u32, |hash, &size| (hash ^ size as u32).wrapping_mul(0x9e37_79b1).rotate_left(15));
        DENSE.with_borrow_mut(|remembered| match &mut remembered[hash as usize % REMEMBERED] {
            Some(known) if known.has_shape(shape) => known.share(),
            place => place.insert(Self::new(Layout::dense(shape))).share(),
        })
    }

    /// Every element at position 0.
    pub fn splat(shape: &[usize]) -> Self {
        if shape.is_empty() { Self::dense(shape) } else { Self::new(Layout::splat(shape)) }
    }

    pub fn share(&self) -> Self {
        Self(Rc::clone(&self.0))
    }

    /// Shapes are too short to repay a call of `memcmp`.
    pub fn has_shape(&self, shape: &[usize]) -> bool {
        self.shape.len() == shape.len() && self.shape.iter().zip(shape).all(|(a, b)| a == b)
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
