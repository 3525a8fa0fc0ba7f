//! The operator registry. `operators!` makes each definition both a Rust function and an entry that
//! bindings and graph formats call by name.

use crate::{DType, Device, Result, Scalar, Tensor};

/// An entry of the registry, for calling an operator by name.
pub struct Operator {
    pub name: &'static str,
    pub doc: &'static str,
    pub parameters: &'static [Parameter],
    /// Whether it computes on the host whatever the device, and so waits for its operands.
    pub on_host: bool,
    /// Whether it gives [`Output::Several`].
    pub gives_several: bool,
    pub(super) run: fn(&[Argument]) -> Result<Output>,
}

pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    /// Whether it takes [`Argument::None`].
    pub optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Tensor,
    Tensors,
    Bool,
    Int,
    Ints,
    Float,
    Scalar,
    Text,
    DType,
    Device,
}

#[derive(Clone)]
pub enum Argument {
    None,
    Tensor(Tensor),
    Tensors(Vec<Tensor>),
    Bool(bool),
    Int(i64),
    Ints(Vec<i64>),
    Float(f64),
    Scalar(Scalar),
    Text(String),
    DType(DType),
    Device(Device),
}

pub enum Output {
    One(Tensor),
    Several(Vec<Tensor>),
}

impl From<Tensor> for Output {
    fn from(tensor: Tensor) -> Self {
        Self::One(tensor)
    }
}

impl From<Vec<Tensor>> for Output {
    fn from(tensors: Vec<Tensor>) -> Self {
        Self::Several(tensors)
    }
}

/// A type that an operator may give.
pub(super) trait IntoOutput: Into<Output> {
    const SEVERAL: bool;
}

impl IntoOutput for Tensor {
    const SEVERAL: bool = false;
}

impl IntoOutput for Vec<Tensor> {
    const SEVERAL: bool = true;
}

impl Operator {
    /// With one argument for each parameter, in order.
    pub fn call(&self, arguments: &[Argument]) -> Result<Output> {
        let (wanted, got) = (self.parameters.len(), arguments.len());
        crate::ensure!(wanted == got, Type, "{}: takes {wanted} arguments, not {got}", self.name);
        (self.run)(arguments)
    }
}

/// A type that an operator's parameter may have.
pub(super) trait FromArgument<'a>: Sized {
    const KIND: Kind;
    const OPTIONAL: bool = false;

    fn from_argument(argument: &'a Argument) -> Option<Self>;
}

macro_rules! parameter_types {
    ($($kind:ident($value:pat): $rust:ty = $conversion:expr;)*) => {$(
        impl<'a> FromArgument<'a> for $rust {
            const KIND: Kind = Kind::$kind;

            fn from_argument(argument: &'a Argument) -> Option<Self> {
                if let Argument::$kind($value) = argument { Some($conversion) } else { None }
            }
        }
    )*};
}

parameter_types! {
    Tensor(tensor): &'a Tensor = tensor;
    Tensors(tensors): &'a [Tensor] = tensors;
    Bool(flag): bool = *flag;
    Int(number): i64 = *number;
    Ints(numbers): &'a [i64] = numbers;
    Float(number): f64 = *number;
    Scalar(scalar): Scalar = *scalar;
    Text(text): &'a str = text;
    DType(dtype): DType = *dtype;
    Device(device): Device = *device;
}

impl<'a, T: FromArgument<'a>> FromArgument<'a> for Option<T> {
    const KIND: Kind = T::KIND;
    const OPTIONAL: bool = true;

    fn from_argument(argument: &'a Argument) -> Option<Self> {
        if matches!(argument, Argument::None) { Some(None) } else { T::from_argument(argument).map(Some) }
    }
}

pub(super) fn next_argument<'a, T: FromArgument<'a>>(
    arguments: &mut std::slice::Iter<'a, Argument>,
    op: &str,
    name: &str,
) -> Result<T> {
    let wrong_kind = || crate::Error::Type(format!("{op}: {name} must be of kind {:?}", T::KIND));
    arguments.next().and_then(T::from_argument).ok_or_else(wrong_kind)
}

/// Defines a module's operators, and lists them in its `OPERATORS`.
///
/// A body checks its arguments, then either expands into other operators, or records a primitive and gives
/// its gradient with `traced`. `@host` marks an operator that reads its operands and computes on the host.
macro_rules! operators {
    ($($(#[doc = $doc:literal])* $(@$place:ident)? fn $name:ident($($parameter:ident: $kind:ty),* $(,)?) -> $output:ty $body:block)*) => {
        $(
            $(#[doc = $doc])*
            #[allow(clippy::too_many_arguments, reason = "an operator's attributes are its parameters")]
            pub fn $name($($parameter: $kind),*) -> $crate::Result<$output> $body
        )*

        pub(super) const OPERATORS: &[$crate::ops::Operator] = &[$($crate::ops::Operator {
            name: stringify!($name),
            doc: concat!($($doc),*),
            on_host: !concat!($(stringify!($place))?).is_empty(),
            gives_several: <$output as $crate::ops::registry::IntoOutput>::SEVERAL,
            parameters: &[$($crate::ops::Parameter {
                name: stringify!($parameter),
                kind: <$kind as $crate::ops::registry::FromArgument>::KIND,
                optional: <$kind as $crate::ops::registry::FromArgument>::OPTIONAL,
            }),*],
            run: |arguments| {
                let arguments = &mut arguments.iter();
                $(let $parameter = $crate::ops::registry::next_argument(arguments, stringify!($name), stringify!($parameter))?;)*
                $name($($parameter),*).map(Into::into)
            },
        }),*];
    };
}
pub(super) use operators;
