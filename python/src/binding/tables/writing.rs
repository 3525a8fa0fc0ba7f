//! Writes columns as delimited text.

use super::super::convert::Raise;
use super::{Column, is_missing};
use gradbook_core::{DType, Scalar, print};
use rustpython_vm::{PyObjectRef, PyResult, VirtualMachine};
use serde::Deserialize;
use std::fmt::Write;

#[derive(Deserialize)]
pub struct Style {
    separator: u8,
    quote: u8,
    quote_all: bool,
    crlf: bool,
    missing: String,
    decimal: String,
}

enum Cells<'a> {
    Numbers(Vec<Scalar>, DType),
    Objects(&'a [PyObjectRef]),
}

fn spell(number: Scalar, dtype: DType, style: &Style, field: &mut String) -> std::fmt::Result {
    match number {
        Scalar::Bool(flag) => field.write_str(if flag { "True" } else { "False" }),
        Scalar::Int(value) => write!(field, "{value}"),
        Scalar::Unsigned(value) => write!(field, "{value}"),
        Scalar::Float(value) if value.is_nan() => field.write_str(&style.missing),
        Scalar::Float(value) if style.decimal != "." => {
            field.write_str(&print::shortest(value, dtype).replace('.', &style.decimal))
        }
        // Here Rust's spelling is Python's.
        Scalar::Float(value) if dtype == DType::F64 && (1e-4..1e16).contains(&value.abs()) => {
            write!(field, "{value:?}")
        }
        Scalar::Float(value) => field.write_str(&print::shortest(value, dtype)),
    }
}

pub fn rows(columns: &[Column], style: &Style, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
    let failure = |error: &dyn std::error::Error| vm.new_value_error(error.to_string());
    let (mut cells, mut count) = (Vec::new(), if columns.is_empty() { 0 } else { usize::MAX });
    for column in columns {
        let (column, length) = match column {
            Column::Numbers(tensor) => (Cells::Numbers(tensor.to_scalars().raise(vm)?, tensor.dtype()), tensor.len()),
            Column::Objects(objects) => (Cells::Objects(objects), objects.len()),
        };
        cells.push(column);
        count = count.min(length);
    }
    let mut writer = csv::WriterBuilder::new()
        .delimiter(style.separator)
        .quote(style.quote)
        .quote_style(if style.quote_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary })
        .terminator(if style.crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') })
        .from_writer(Vec::new());
    let mut field = String::new();
    for row in 0..count {
        for column in &cells {
            let written = match column {
                Cells::Numbers(numbers, dtype) => {
                    field.clear();
                    spell(numbers[row], *dtype, style, &mut field).map_err(|error| failure(&error))?;
                    writer.write_field(&field)
                }
                Cells::Objects(objects) if is_missing(&objects[row], vm) => writer.write_field(&style.missing),
                Cells::Objects(objects) => writer.write_field(objects[row].str(vm)?.try_into_utf8(vm)?.as_bytes()),
            };
            written.map_err(|error| failure(&error))?;
        }
        writer.write_record(None::<&[u8]>).map_err(|error| failure(&error))?;
    }
    writer.into_inner().map_err(|error| failure(error.error()))
}
