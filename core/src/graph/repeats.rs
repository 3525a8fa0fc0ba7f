//! Lays out once a strided value that many waiting products read, as a recurrent loop does its transposed weights.

use super::node::Node;
use super::{SharedLayout, Value};
use crate::Result;
use crate::runtime::Processor;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

/// The copy costs what packing the operand for one product does.
const USES_BEFORE_COPYING: usize = 2;

struct Uses {
    /// It keeps the node's address from being given to another.
    _node: Weak<Node>,
    layout: SharedLayout,
    count: usize,
    /// Weak, so that the copy lasts only as long as the products that wait for it.
    copy: Weak<Node>,
}

thread_local! {
    static USES: RefCell<FxHashMap<*const Node, Uses>> = RefCell::default();
}

pub(super) fn forget() {
    USES.with_borrow_mut(FxHashMap::clear);
}

impl Value {
    /// This value, or on the CPU a contiguous copy of it, if it has been asked for often since the last flush.
    pub fn contiguous_if_repeated(self) -> Result<Self> {
        if self.node.processor != Processor::Cpu || self.layout.len() > self.node.len {
            return Ok(self);
        }
        let address = Rc::as_ptr(&self.node);
        let known = USES.with_borrow_mut(|all| {
            let (_node, layout) = (Rc::downgrade(&self.node), self.layout.share());
            let uses = all.entry(address).or_insert(Uses { _node, layout, count: 0, copy: Weak::new() });
            uses.count += 1;
            (*uses.layout == *self.layout && uses.count > USES_BEFORE_COPYING).then(|| uses.copy.upgrade())
        });
        match known {
            None => Ok(self),
            Some(Some(node)) => Ok(Self { node, layout: SharedLayout::dense(self.shape()) }),
            Some(None) => {
                let copy = self.contiguous()?;
                USES.with_borrow_mut(|all| all.get_mut(&address).map(|uses| uses.copy = Rc::downgrade(&copy.node)));
                Ok(copy)
            }
        }
    }
}
