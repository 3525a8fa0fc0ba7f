//! The fonts of figures in PNG and PDF. A native build embeds them, and web/library packs them for the page.

/// Each file, under the name that `gradbook_figures::FontSource` asks for.
pub fn fonts() -> [(&'static str, &'static [u8]); 6] {
    [
        ("sans", dejavu::sans::regular()),
        ("sans-bold", dejavu::sans::bold()),
        ("serif", dejavu::serif::regular()),
        ("serif-bold", dejavu::serif::bold()),
        ("monospace", dejavu::sans_mono::regular()),
        ("monospace-bold", dejavu::sans_mono::bold()),
    ]
}
