//! `api/kernel`: a WebSocket between a page and its notebook's kernel.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Query, State};
use axum::response::Response;
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Server;
use super::kernel_process::{Attachment, KernelProcess};
use super::responses::Refusal;
use crate::arguments::Devices;
use crate::relay::lock;

#[derive(Deserialize)]
pub struct Target {
    notebook: String,
}

pub async fn connect(
    State(server): State<Arc<Server>>,
    Query(Target { notebook }): Query<Target>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    server.folder.resolve(&notebook).map_err(Refusal::about(&notebook))?;
    Ok(upgrade.on_upgrade(move |socket| async move {
        let (mut to_page, mut from_page) = socket.split();
        if let Err(error) = converse(&server, &notebook, &mut to_page, &mut from_page).await {
            let fatal = json!({"type": "fatal", "message": format!("{error:#}")});
            drop(to_page.send(fatal.to_string().into()).await);
        }
        drop(to_page.close().await);
    }))
}

type ToPage = SplitSink<WebSocket, Message>;
type FromPage = SplitStream<WebSocket>;

async fn converse(server: &Server, notebook: &str, to_page: &mut ToPage, from_page: &mut FromPage) -> Result<()> {
    let Some(first) = next_request(from_page).await else { return Ok(()) };
    if first["type"] == "restart" {
        lock(&server.kernels).remove(notebook).inspect(|kernel| kernel.kill());
        return Ok(());
    }
    ensure!(first["type"] == "start", "The first message must be `start`.");
    let attachment = find_or_start(server, notebook, first).context("The kernel cannot start")?.attach();
    let take_requests = async {
        while let Some(request) = next_request(from_page).await {
            if request["type"] == "restart" {
                // By identity, since the notebook may have been moved.
                lock(&server.kernels).retain(|_, kernel| !Arc::ptr_eq(kernel, &attachment.kernel));
                return attachment.kernel.kill();
            }
            attachment.kernel.send(&request);
        }
    };
    tokio::select! {
        () = take_requests => Ok(()),
        ended = deliver(&attachment, to_page) => ended.map_err(anyhow::Error::msg),
    }
}

/// `None` once the socket has closed. What is not JSON goes on as null, for the kernel to refuse in its turn.
async fn next_request(from_page: &mut FromPage) -> Option<Value> {
    loop {
        match from_page.next().await?.ok()? {
            Message::Ping(_) | Message::Pong(_) => {}
            Message::Close(_) => return None,
            message => return Some(serde_json::from_slice(&message.into_data()).unwrap_or_default()),
        }
    }
}

async fn deliver(attachment: &Attachment, to_page: &mut ToPage) -> Result<(), String> {
    if to_page.send(Message::Text(attachment.greeting().await?)).await.is_ok() {
        while to_page.send(Message::Text(attachment.next().await?)).await.is_ok() {
            attachment.delivered();
        }
    }
    Ok(())
}

fn find_or_start(server: &Server, notebook: &str, start: Value) -> Result<Arc<KernelProcess>> {
    let mut kernels = lock(&server.kernels);
    kernels.retain(|_, kernel| !kernel.has_ended());
    if let Some(kernel) = kernels.get(notebook) {
        return Ok(kernel.clone());
    }
    let asked: Devices = serde_json::from_value(start)?;
    let devices =
        Devices { device: asked.device.or(server.devices.device.clone()), gpus: asked.gpus.or(server.devices.gpus) };
    devices.settings()?;
    let path = server.folder.resolve(notebook)?;
    let folder = path.parent().filter(|folder| folder.is_dir()).context("the notebook's folder does not exist")?;
    let kernel = KernelProcess::spawn(&server.program, folder, &devices)?;
    kernels.insert(notebook.into(), kernel.clone());
    Ok(kernel)
}
