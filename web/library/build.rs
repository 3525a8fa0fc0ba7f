//! Writes the library to `OUT_DIR/library`, from where xtask copies it to dist/kernel/.

#[cfg(feature = "pack")]
#[path = "../../python/src/embedded/fonts.rs"]
mod fonts;
#[cfg(feature = "pack")]
mod pack;
#[cfg(feature = "pack")]
#[path = "../../python/sources.rs"]
mod sources;
#[cfg(feature = "pack")]
mod tiers;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "pack")]
    pack::write_library()?;
    Ok(())
}
