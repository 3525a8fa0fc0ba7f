//! Embeds the built notebook page, from the folder that `GRADBOOK_SITE` names. Without it the binary has no page.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=GRADBOOK_SITE");
    let mut table = String::from("&[\n");
    if let Some(site) = env::var_os("GRADBOOK_SITE").map(PathBuf::from) {
        println!("cargo::rerun-if-changed={}", site.display());
        assert!(site.join("index.html").is_file(), "GRADBOOK_SITE must name a built site, by its absolute path");
        add_files(&site, "", &mut table)?;
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("page.rs"), table + "]")
}

fn add_files(site: &Path, prefix: &str, table: &mut String) -> io::Result<()> {
    for entry in fs::read_dir(site.join(prefix))? {
        let entry = entry?;
        let (file, path) = (entry.path(), format!("{prefix}{}", entry.file_name().to_string_lossy()));
        if file.is_dir() {
            add_files(site, &format!("{path}/"), table)?;
        } else {
            writeln!(table, "({path:?}, include_bytes!({file:?})),").expect("writing to a string cannot fail");
        }
    }
    Ok(())
}
