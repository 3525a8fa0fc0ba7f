//! The kernel's five sockets. They have a thread of their own, so that they answer while a cell runs.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;
use tokio::sync::mpsc::Receiver;
use tokio::time::sleep;
use zeromq::{PubSocket, RouterSendHalf, RouterSocket, Socket, SocketRecv, SocketSend, ZmqMessage};

use super::queries::kernel_info;
use super::wire::{Codec, Connection, Request};
use crate::relay::Relay;

/// What Python's thread sends. One queue keeps them in order.
pub enum Outgoing {
    Shell(ZmqMessage),
    Broadcast(ZmqMessage),
    Stdin(ZmqMessage),
}

pub struct Sockets {
    shell: RouterSocket,
    control: RouterSocket,
    stdin: RouterSocket,
    heartbeat: RouterSocket,
    iopub: PubSocket,
}

impl Sockets {
    pub async fn bind(connection: &Connection) -> Result<Self> {
        async fn bound<S: Socket>(endpoint: String) -> Result<S> {
            let mut socket = S::new();
            socket.bind(&endpoint).await.with_context(|| format!("cannot listen on {endpoint}"))?;
            Ok(socket)
        }
        Ok(Self {
            iopub: bound(connection.endpoint(connection.iopub_port)).await?,
            stdin: bound(connection.endpoint(connection.stdin_port)).await?,
            control: bound(connection.endpoint(connection.control_port)).await?,
            heartbeat: bound(connection.endpoint(connection.hb_port)).await?,
            shell: bound(connection.endpoint(connection.shell_port)).await?,
        })
    }

    /// Returns when the kernel is asked to shut down, or the program that started it has gone.
    pub async fn serve(
        self,
        codec: &Codec,
        relay: &Arc<Relay>,
        requests: mpsc::Sender<Request>,
        mut outgoing: Receiver<Outgoing>,
    ) {
        let Self { shell, mut control, stdin, mut heartbeat, mut iopub } = self;
        let ((mut to_shell, mut from_shell), (mut to_stdin, mut from_stdin)) = (shell.split(), stdin.split());
        // A send fails only if its client has gone, which is no reason to stop serving the others.
        let send = async {
            while let Some(message) = outgoing.recv().await {
                match message {
                    Outgoing::Shell(message) => drop(to_shell.send(message).await),
                    Outgoing::Broadcast(message) => drop(iopub.send(message).await),
                    Outgoing::Stdin(message) => ask(&mut to_stdin, message, relay).await,
                }
            }
        };
        let take_requests = async {
            while let Some(request) = receive(&mut from_shell, codec).await {
                if request.kind() == "execute_request" {
                    relay.expect_cell();
                }
                drop(requests.send(request));
            }
        };
        let take_input = async {
            while let Some(reply) = receive(&mut from_stdin, codec).await {
                // Jupyter's console sends Ctrl-D as its character.
                relay.reply(reply.content["value"].as_str().filter(|&line| line != "\x04").map(String::from));
            }
        };
        let echo = async {
            while let Ok(ping) = heartbeat.recv().await {
                drop(heartbeat.send(ping).await);
            }
        };
        tokio::select! {
            () = send => {}
            () = take_requests => {}
            () = take_input => {}
            () = echo => {}
            () = obey(&mut control, codec, relay) => {}
            () = orphaned() => {}
        }
        relay.close();
    }
}

/// The next message that is well formed and rightly signed.
async fn receive(socket: &mut impl SocketRecv, codec: &Codec) -> Option<Request> {
    loop {
        if let Ok(request) = codec.decode(&socket.recv().await.ok()?) {
            return Some(request);
        }
    }
}

/// A client's sockets connect one by one, so its first cell may come before this one is there.
async fn ask(stdin: &mut RouterSendHalf, message: ZmqMessage, relay: &Relay) {
    for _ in 0..50 {
        if stdin.send(message.clone()).await.is_ok() {
            return;
        }
        sleep(Duration::from_millis(100)).await;
    }
    relay.reply(None);
}

async fn obey(control: &mut RouterSocket, codec: &Codec, relay: &Relay) {
    while let Some(request) = receive(control, codec).await {
        let content = match request.kind() {
            "kernel_info_request" => kernel_info(),
            "interrupt_request" => {
                relay.interrupt();
                json!({"status": "ok"})
            }
            "shutdown_request" => json!({"status": "ok", "restart": request.flag("restart", false)}),
            _ => super::queries::unsupported(&request),
        };
        drop(control.send(codec.reply(&content, &request)).await);
        if request.kind() == "shutdown_request" {
            return sleep(super::LINGER).await;
        }
    }
}

/// Jupyter sets `JPY_PARENT_PID` for a kernel that should not outlive it.
async fn orphaned() {
    #[cfg(unix)]
    if std::env::var_os("JPY_PARENT_PID").is_some() {
        let parent = std::os::unix::process::parent_id();
        while std::os::unix::process::parent_id() == parent {
            sleep(Duration::from_secs(1)).await;
        }
        return;
    }
    std::future::pending().await
}
