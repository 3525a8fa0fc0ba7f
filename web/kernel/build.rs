//! Sizes the stack that the kernel keeps in wasm memory.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|architecture| architecture == "wasm32") {
        // Enough that the browser's own stack is always the first to fill.
        println!("cargo::rustc-link-arg-cdylib=-zstack-size={}", 6 << 20);
    }
}
