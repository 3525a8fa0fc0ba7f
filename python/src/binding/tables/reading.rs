//! Reads delimited text into columns.

use super::fields::{Fields, Spelling, Wanted};
use super::layout::{self, Clutter, Syntax};
use csv::StringRecord;
use rustpython_vm::{PyObjectRef, PyResult, VirtualMachine};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Request {
    /// How many rows come before the data.
    after: usize,
    most_rows: Option<usize>,
    /// Rows with more fields than this are left out, and reported.
    most_fields: Option<usize>,
    columns: Vec<Wanted>,
    spelling: Spelling,
}

/// Visits up to `count` rows that are not blank. `visit` says whether the row counts.
fn each_row(
    text: &str,
    syntax: &Syntax,
    mut count: usize,
    mut visit: impl FnMut(&StringRecord) -> bool,
    vm: &VirtualMachine,
) -> PyResult<()> {
    let (mut reader, mut record, mut last_start) = (syntax.reader(text), StringRecord::new(), 0);
    while count > 0 && reader.read_record(&mut record).map_err(|error| vm.new_value_error(error.to_string()))? {
        last_start = start_of(&record);
        // An empty field on its own was quoted, or the csv crate would have skipped its line.
        let is_blank = record.len() == 1 && !record[0].is_empty() && record[0].trim_ascii().is_empty();
        if !is_blank && visit(&record) {
            count -= 1;
        }
    }
    // The csv crate lets an open quote swallow the rest of the text, which makes that row the last.
    let last_row = text.get(last_start..reader.position().byte() as usize).unwrap_or_default();
    layout::tidy(last_row, syntax, &Clutter::default()).map(drop).map_err(|_| {
        vm.new_value_error(format!("a quote in line {} is never closed", Lines::new(text).number_at(last_start)))
    })
}

fn start_of(record: &StringRecord) -> usize {
    record.position().map_or(0, |position| position.byte() as usize)
}

/// Numbers the lines at ascending offsets.
struct Lines<'a> {
    text: &'a [u8],
    offset: usize,
    number: usize,
}

impl<'a> Lines<'a> {
    fn new(text: &'a str) -> Self {
        Self { text: text.as_bytes(), offset: 0, number: 1 }
    }

    /// A row's offset is that of any line breaks before it.
    fn number_at(&mut self, offset: usize) -> usize {
        let end = offset + self.text[offset..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        let ends_line = |&at: &usize| match self.text[at] {
            b'\r' => self.text.get(at + 1) != Some(&b'\n'),
            byte => byte == b'\n',
        };
        self.number += (self.offset..end).filter(ends_line).count();
        self.offset = end;
        self.number
    }
}

pub fn first_rows(text: &str, syntax: &Syntax, count: usize, vm: &VirtualMachine) -> PyResult {
    let mut rows: Vec<PyObjectRef> = Vec::new();
    let keep = |record: &StringRecord| {
        rows.push(vm.ctx.new_list(record.iter().map(|field| vm.new_pyobj(field)).collect()).into());
        true
    };
    each_row(text, syntax, count, keep, vm)?;
    Ok(vm.new_pyobj(rows))
}

pub fn columns(text: &str, syntax: &Syntax, request: &Request, vm: &VirtualMachine) -> PyResult {
    let mut columns: Vec<_> = request.columns.iter().map(|wanted| Fields::new(wanted.as_text)).collect();
    let (mut before, mut lines, mut too_long) = (request.after, Lines::new(text), Vec::new());
    let read = |record: &StringRecord| {
        if before > 0 {
            before -= 1;
            return false;
        }
        if request.most_fields.is_some_and(|most| record.len() > most) {
            too_long.push(vm.new_pyobj((lines.number_at(start_of(record)), record.len())));
            return false;
        }
        for (fields, wanted) in columns.iter_mut().zip(&request.columns) {
            fields.push(record.get(wanted.position).unwrap_or_default(), wanted, &request.spelling, vm);
        }
        true
    };
    each_row(text, syntax, request.most_rows.unwrap_or(usize::MAX), read, vm)?;
    let columns = columns.into_iter().map(|fields| fields.into_column(vm)).collect::<PyResult<Vec<_>>>()?;
    Ok(vm.new_pyobj((columns, too_long)))
}
