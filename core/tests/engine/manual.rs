//! Keeps docs/operators.md equal to the registry. `GRADBOOK_WRITE_DOCS=1` rewrites the page.

use gradbook_core::ops;
use std::{env, fs};

const INTRODUCTION: &str = "# The core's operators

Every function of a face is made of these. The page is generated from the registry, by running the core's tests with
`GRADBOOK_WRITE_DOCS=1`.

An operator runs on its arrays' device, gradient included, unless it is marked *CPU*. Those wait for their operands,
compute on the host and copy their results back. The CPU also computes any dtype that a GPU back end lacks: on WebGPU,
float64, int16, uint16, uint32 and uint64. A `?` marks a parameter that may be None.

| operator | runs on | notes |
| --- | --- | --- |
";

#[test]
fn the_page_of_operators_is_current() {
    let mut operators: Vec<_> = ops::all().collect();
    operators.sort_by_key(|operator| operator.name);
    let rows = operators.iter().map(|operator| {
        let parameters: Vec<String> =
            operator.parameters.iter().map(|p| format!("{}{}", p.name, if p.optional { "?" } else { "" })).collect();
        let place = if operator.on_host { "*CPU*" } else { "device" };
        format!("| `{}({})` | {place} |{} |\n", operator.name, parameters.join(", "), operator.doc.replace('|', "\\|"))
    });
    let (page, path) = (INTRODUCTION.to_owned() + &rows.collect::<String>(), "../docs/operators.md");
    if env::var_os("GRADBOOK_WRITE_DOCS").is_some() {
        fs::write(path, &page).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap().replace("\r\n", "\n") == page, "run this with GRADBOOK_WRITE_DOCS=1");
}
