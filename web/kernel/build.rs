//! Sizes the stack that the kernel keeps in wasm memory.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|architecture| architecture == "wasm32") {
        // RustPython raises RecursionError once 8 MiB are in use, and reporting that needs room too.
        println!("cargo::rustc-link-arg-cdylib=-zstack-size={}", 9 << 20);
    }
}
