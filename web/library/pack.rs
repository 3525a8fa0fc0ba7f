//! Packs the standard library, runtime/ and faces/ into a few bundles, with an index that js/library.js reads.
//!
//! | entry | what it holds |
//! | --- | --- |
//! | `frozen` | the modules that the interpreter starts with |
//! | `stdlib`, `stdlib/NAME` | the other standard modules' names, a package's with a final `/`, and their bytecode |
//! | `faces`, `faces/code/PATH`, `faces/data/PATH` | the faces' paths, their bytecode, and the files themselves |
//! | `fonts/NAME` | a font for figures that are saved as PNG or PDF |

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::sources::{self, Result};
use crate::tiers;

#[derive(Default)]
struct Bundle {
    bytes: Vec<u8>,
    /// Each entry's name and length, in order.
    entries: Vec<(String, usize)>,
}

pub fn write_library() -> Result<()> {
    let python = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../python");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut bundles: BTreeMap<String, Bundle> = BTreeMap::new();
    let mut add = |bundle: &str, entry: &str, bytes: &[u8]| {
        let bundle = bundles.entry(bundle.to_owned()).or_default();
        bundle.entries.push((entry.to_owned(), bytes.len()));
        bundle.bytes.extend_from_slice(bytes);
    };

    let mut standard: Vec<_> = rustpython_pylib::FROZEN_STDLIB.decode().collect();
    standard.sort_by_key(|(name, _)| *name);
    let (frozen, standard): (Vec<_>, Vec<_>) = standard.into_iter().partition(|(name, _)| tiers::FROZEN.contains(name));
    add(tiers::STARTUP, "frozen", &sources::frozen_runtime(&python, &out, &frozen)?);
    let mut names = String::new();
    for (name, module) in standard {
        let Some(bundle) = tiers::bundle_of_standard(name) else { continue };
        add(bundle, &format!("stdlib/{name}"), module.code.bytes);
        names.extend([name, if module.package { "/\n" } else { "\n" }]);
    }
    add(tiers::STARTUP, "stdlib", names.as_bytes());

    let mut paths = String::new();
    for source in sources::faces(&python, &out)? {
        let (path, data) = (&source.path, fs::read(&source.file)?);
        paths.extend([path, "\n"]);
        match source.compiled {
            Some(compiled) => {
                add(tiers::bundle_of_face(path), &format!("faces/code/{path}"), &fs::read(compiled)?);
                add(&tiers::bundle_of_source(path), &format!("faces/data/{path}"), &data);
            }
            None => add(&path.replace('/', "-"), &format!("faces/data/{path}"), &data),
        }
    }
    add(tiers::STARTUP, "faces", paths.as_bytes());
    for (name, file) in crate::fonts::fonts() {
        add(&format!("font-{name}"), &format!("fonts/{name}"), file);
    }
    write(&bundles, &out.join("library"))
}

fn write(bundles: &BTreeMap<String, Bundle>, folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)?;
    let mut index = Vec::new();
    for (name, Bundle { bytes, entries }) in bundles {
        // Named by content, so that a kernel that outlives an update of its site cannot read a newer bundle.
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        let file = format!("{name}-{:016x}.bin", hasher.finish());
        fs::write(folder.join(&file), bytes)?;
        let entries: Vec<_> = entries.iter().map(|(entry, length)| format!("[{entry:?},{length}]")).collect();
        let at_start = name == tiers::STARTUP;
        index.push(format!(r#"{{"file":{file:?},"atStart":{at_start},"entries":[{}]}}"#, entries.join(",")));
    }
    Ok(fs::write(folder.join("index.json"), format!("[{}]", index.join(",\n")))?)
}
