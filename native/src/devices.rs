//! `gradbook devices`.

use std::io::{self, Write};

use anyhow::Result;
use gradbook_core::runtime;

pub fn list() -> Result<i32> {
    let mut output = io::stdout().lock();
    for (backend, found) in runtime::survey() {
        let lines = found.unwrap_or_else(|reason| {
            let reason = reason.message();
            vec![format!("unavailable: {}", reason.strip_prefix(&format!("{backend}: ")).unwrap_or(reason))]
        });
        writeln!(output, "{backend:8}{}", lines.join("\n        "))?;
    }
    Ok(0)
}
