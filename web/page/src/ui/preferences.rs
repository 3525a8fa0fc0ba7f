//! What the user has chosen, kept across visits. Each has a key of its own, so that tabs don't undo each other.

use super::browser;
use crate::kernel::settings::{Place, Settings};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn get<T: DeserializeOwned>(name: &str) -> Option<T> {
    serde_json::from_str(&browser::preference(name)?).ok()
}

/// A preference that cannot be stored is not worth an error: saving a notebook reports the same trouble.
pub fn set(name: &str, value: &impl Serialize) {
    browser::set_preference(name, &browser::to_json(value));
}

fn device_name(place: Place) -> &'static str {
    if place == Place::Native { "native-device" } else { "browser-device" }
}

pub fn device(place: Place) -> Settings {
    get(device_name(place)).unwrap_or_default()
}

/// False if the browser would not store it.
pub fn set_device(place: Place, settings: &Settings) -> bool {
    browser::set_preference(device_name(place), &browser::to_json(settings))
}

pub fn place(path: &str) -> Place {
    if get(&format!("in-browser:{path}")) == Some(true) { Place::Browser } else { Place::Native }
}

pub fn set_place(path: &str, place: Place) {
    set(&format!("in-browser:{path}"), &(place == Place::Browser));
}
