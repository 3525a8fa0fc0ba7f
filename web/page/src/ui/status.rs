//! What surrounds the cells: the title, the status bar and the problem banner.

use super::{Result, dom};
use crate::protocol::Device;
use crate::session::{Session, State};

pub fn show_opened(file_name: &str) -> Result {
    dom::document().set_title(&format!("{file_name} · gradbook"));
    dom::set_text(&dom::by_id("file-name")?, file_name);
    for button in dom::find_all(&dom::by_id("commands")?, "button")? {
        button.remove_attribute("disabled")?;
    }
    dom::by_id("notebook")?.remove_attribute("aria-busy")
}

pub fn show_kernel(session: &Session) -> Result {
    let (state, label, device, note) = match &session.state {
        State::Starting => ("starting", "Loading Python", String::new(), String::new()),
        State::Stopped(reason) => ("stopped", "Python has stopped", String::new(), reason.clone()),
        State::Ready(device) if session.is_busy() => ("busy", "Running", name(device), reason(device)?),
        State::Ready(device) => ("idle", "Ready", name(device), reason(device)?),
    };
    dom::by_id("status")?.set_attribute("data-state", state)?;
    dom::set_text(&dom::by_id("kernel-state")?, label);
    dom::set_text(&dom::by_id("device")?, &device);
    dom::set_text(&dom::by_id("status-note")?, &note);
    Ok(())
}

fn name(Device { backend, description, .. }: &Device) -> String {
    let backend = match backend.as_str() {
        "cpu" => "CPU",
        "webgpu" => "WebGPU",
        other => other,
    };
    if description.starts_with(backend) { description.clone() } else { format!("{backend}: {description}") }
}

fn reason(device: &Device) -> Result<String> {
    let chosen = dom::parameter("device")?.filter(|choice| choice != "auto");
    let chosen = chosen.map(|choice| format!("Chosen by ?device={choice} in the address."));
    Ok(chosen.into_iter().chain(device.note.clone()).collect::<Vec<_>>().join(" "))
}

pub fn show_problem(problem: Option<&str>) -> Result {
    dom::set_text(&dom::by_id("problem-text")?, problem.unwrap_or_default());
    dom::set_hidden(&dom::by_id("problem")?, problem.is_none())
}
