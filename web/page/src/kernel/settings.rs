//! Where a kernel runs and on which device, as the address, the user or the site chose.

use super::protocol::Ready;
use serde::{Deserialize, Serialize};

pub const MOST_GPUS: u32 = 64;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Place {
    Browser,
    Native,
}

impl Place {
    pub fn devices(self) -> &'static [&'static str] {
        match self {
            Self::Browser => &["auto", "cpu", "webgpu"],
            Self::Native => &["auto", "cpu", "webgpu", "cuda"],
        }
    }
}

/// What is left out is the kernel's to decide.
#[derive(Deserialize, Serialize, Default, Clone, Debug, PartialEq)]
pub struct Settings {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gpus: Option<u32>,
}

#[derive(Default, Debug, PartialEq)]
pub struct Choice {
    pub settings: Settings,
    /// Who chose the device, for the status bar.
    reason: Option<String>,
}

impl Choice {
    /// Why the kernel computes where it does, unless that is simply on the GPU.
    pub fn explain(&self, ready: &Ready, place: Place) -> String {
        // A resumed kernel was started under an earlier choice.
        let reason = self.reason.clone().filter(|_| !ready.resumed);
        let note = ready.note.as_ref().map(|note| match (ready.backend.as_str(), &reason, place) {
            ("cpu", None, Place::Browser) => format!("No GPU, so the CPU serves gpu(0) ({note})"),
            ("cpu", None, Place::Native) => format!("No GPU ({note})"),
            _ => note.clone(),
        });
        reason.into_iter().chain(note).collect::<Vec<_>>().join(" ")
    }
}

impl Settings {
    /// From the `device` and `gpus` parameters of the page's address.
    pub fn from_address(device: Option<String>, gpus: Option<String>) -> Result<Self, String> {
        let count =
            |text: String| text.parse().map_err(|_| format!("The address asks for gpus={text}. It must be a count."));
        Ok(Self { device, gpus: gpus.map(count).transpose()? })
    }
}

/// For each setting, the address comes before the user's choice, and that before the site's.
pub fn choose(place: Place, address: &Settings, user: &Settings, site: &Settings) -> Result<Choice, String> {
    let sources = [("the address", address), ("your settings", user), ("this site", site)];
    let device = sources.iter().find_map(|(who, settings)| Some((who, settings.device.as_deref()?)));
    let gpus = sources.iter().find_map(|(who, settings)| Some((who, settings.gpus?)));
    if let Some((who, name)) = device
        && !place.devices().contains(&name)
    {
        let (last, others) = place.devices().split_last().expect("every place has devices");
        return Err(format!("device={name}, from {who}, is not available here. Use {} or {last}.", others.join(", ")));
    }
    if let Some((who, count)) = gpus.filter(|(_, count)| *count > MOST_GPUS) {
        return Err(format!("gpus={count}, from {who}, is more than {MOST_GPUS}."));
    }
    let reason = device.filter(|(_, name)| *name != "auto").map(|(who, name)| format!("device={name}, set by {who}."));
    let settings = Settings { device: device.map(|(_, name)| name.into()), gpus: gpus.map(|(_, count)| count) };
    Ok(Choice { settings, reason })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(device: Option<&str>, gpus: Option<u32>) -> Settings {
        Settings { device: device.map(String::from), gpus }
    }

    #[test]
    fn each_setting_comes_from_the_first_who_gives_it() {
        let (user, site) = (settings(Some("cpu"), None), settings(Some("webgpu"), Some(4)));
        let choice = choose(Place::Browser, &settings(None, None), &user, &site).unwrap();
        assert_eq!(choice.settings, settings(Some("cpu"), Some(4)));
        assert_eq!(choice.reason.unwrap(), "device=cpu, set by your settings.");
        let choice = choose(Place::Browser, &settings(Some("auto"), Some(2)), &user, &site).unwrap();
        assert_eq!(choice, Choice { settings: settings(Some("auto"), Some(2)), reason: None });
    }

    #[test]
    fn cuda_is_native_only() {
        let (none, cuda) = (Settings::default(), settings(Some("cuda"), None));
        assert!(choose(Place::Native, &none, &none, &cuda).is_ok());
        assert_eq!(
            choose(Place::Browser, &none, &none, &cuda).unwrap_err(),
            "device=cuda, from this site, is not available here. Use auto, cpu or webgpu."
        );
    }
}
