//! Every operator, each defined once, by family.
//!
//! Operators are neutral between faces: they have NumPy's shapes, no default arguments, and no promotion.

mod host;
mod methods;
mod registry;
mod view;
mod volume;
mod window;

pub use registry::{Argument, Kind, Operator, Output, Parameter};
pub(crate) use view::ViewOp;

macro_rules! families {
    ($($family:ident),*) => {
        $(mod $family; pub use $family::*;)*

        pub fn all() -> impl Iterator<Item = &'static Operator> {
            [$($family::OPERATORS),*].into_iter().flatten()
        }
    };
}

families!(
    activation,
    arrange,
    binary,
    boxes,
    conv,
    create,
    ctc,
    diagonal,
    einsum,
    gather,
    image,
    linalg,
    loss,
    matmul,
    norm,
    optimizer,
    optimizer_variants,
    order,
    pool,
    recurrent,
    reduce,
    regions,
    resample,
    sample,
    scan,
    sparse,
    special,
    unary
);

pub fn find(name: &str) -> Option<&'static Operator> {
    all().find(|operator| operator.name == name)
}
