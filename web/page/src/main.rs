//! trunk's entry into the notebook page.

#[cfg(target_arch = "wasm32")]
fn main() {
    gradbook_web_page::ui::start();
}

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    eprintln!("The page runs in a browser: try `cargo xtask start`.");
    std::process::ExitCode::FAILURE
}
