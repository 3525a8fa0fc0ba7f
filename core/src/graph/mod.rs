//! The lazy graph. Recording adds a node; a flush runs every node that is still referred to.

mod batch;
mod lend;
mod node;
mod queue;
mod repeats;
mod shared_layout;
mod value;

pub(crate) use node::Primitive;
pub(crate) use queue::{end_step, flush, mark_step, set_unfused};
pub(crate) use shared_layout::SharedLayout;
pub(crate) use value::Value;
