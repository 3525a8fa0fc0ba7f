//! Published colour schemes, under matplotlib's names.
//!
//! The colours come from the colorous crate: viridis and its kin are by Stéfan van der Walt, Nathaniel Smith and
//! Eric Firing, and the ColorBrewer schemes are by Cynthia Brewer.

use colorous::*;

/// Each with the number of colours that define it.
#[rustfmt::skip]
const GRADIENTS: &[(&str, Gradient, usize)] = &[
    ("viridis", VIRIDIS, 256), ("plasma", PLASMA, 256), ("inferno", INFERNO, 256), ("magma", MAGMA, 256),
    ("cividis", CIVIDIS, 256), ("turbo", TURBO, 256), ("cubehelix", CUBEHELIX, 256),
    ("Greys", GREYS, 9), ("Reds", REDS, 9), ("Blues", BLUES, 9), ("Greens", GREENS, 9), ("Oranges", ORANGES, 9),
    ("Purples", PURPLES, 9), ("BuGn", BLUE_GREEN, 9), ("BuPu", BLUE_PURPLE, 9), ("GnBu", GREEN_BLUE, 9),
    ("OrRd", ORANGE_RED, 9), ("PuBuGn", PURPLE_BLUE_GREEN, 9), ("PuBu", PURPLE_BLUE, 9), ("PuRd", PURPLE_RED, 9),
    ("RdPu", RED_PURPLE, 9), ("YlGnBu", YELLOW_GREEN_BLUE, 9), ("YlGn", YELLOW_GREEN, 9),
    ("YlOrBr", YELLOW_ORANGE_BROWN, 9), ("YlOrRd", YELLOW_ORANGE_RED, 9),
    ("BrBG", BROWN_GREEN, 11), ("PRGn", PURPLE_GREEN, 11), ("PiYG", PINK_GREEN, 11), ("PuOr", PURPLE_ORANGE, 11),
    ("RdBu", RED_BLUE, 11), ("RdGy", RED_GREY, 11), ("RdYlBu", RED_YELLOW_BLUE, 11), ("RdYlGn", RED_YELLOW_GREEN, 11),
    ("Spectral", SPECTRAL, 11),
];

#[rustfmt::skip]
const LISTS: &[(&str, &[Color])] = &[
    ("tab10", &CATEGORY10), ("Accent", &ACCENT), ("Dark2", &DARK2), ("Paired", &PAIRED), ("Pastel1", &PASTEL1),
    ("Pastel2", &PASTEL2), ("Set1", &SET1), ("Set2", &SET2), ("Set3", &SET3),
];

pub fn scheme_names() -> impl Iterator<Item = &'static str> {
    GRADIENTS.iter().map(|entry| entry.0).chain(LISTS.iter().map(|entry| entry.0))
}

/// A scheme's colours as RGB bytes, and whether they are meant to be blended.
pub fn scheme(name: &str) -> Option<(Vec<u8>, bool)> {
    if let Some((_, colors)) = LISTS.iter().find(|entry| entry.0 == name) {
        return Some((colors.iter().flat_map(Color::as_array).collect(), false));
    }
    let &(_, gradient, count) = GRADIENTS.iter().find(|entry| entry.0 == name)?;
    // colorous runs this one from purple to orange.
    let order = |stop: usize| if name == "PuOr" { count - 1 - stop } else { stop };
    Some(((0..count).flat_map(|stop| gradient.eval_rational(order(stop), count).as_array()).collect(), true))
}
