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
    ($($(#[$condition:meta])? $family:ident),*) => {
        $($(#[$condition])? mod $family; $(#[$condition])? pub use $family::*;)*

        /// The operators of every family in this build.
        pub fn all() -> impl Iterator<Item = &'static Operator> {
            [$($(#[$condition])? $family::OPERATORS),*].into_iter().flatten()
        }
    };
}

families!(
    activation,
    arrange,
    binary,
    #[cfg(feature = "detection")]
    boxes,
    conv,
    create,
    ctc,
    diagonal,
    einsum,
    gather,
    #[cfg(feature = "images")]
    image,
    #[cfg(feature = "linalg")]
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
    #[cfg(feature = "detection")]
    regions,
    resample,
    sample,
    scan,
    #[cfg(feature = "sparse")]
    sparse,
    special,
    unary
);

pub fn find(name: &str) -> Option<&'static Operator> {
    all().find(|operator| operator.name == name)
}
