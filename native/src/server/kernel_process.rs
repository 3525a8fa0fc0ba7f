//! A kernel process as the server sees it. It outlives its page, and keeps what it says until a page takes it.

use std::collections::VecDeque;
use std::io;
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;

use axum::extract::ws::Utf8Bytes;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdout, Command};
use tokio::sync::{Notify, mpsc, watch};

use crate::arguments::Devices;

/// With this much unsent to a page that is there, the kernel waits for it.
const BACKLOG_BYTES: usize = 1 << 20;
/// With no page, the oldest outputs beyond this are dropped, and the kernel goes on.
const KEPT_BYTES: usize = 32 << 20;

pub struct KernelProcess {
    state: watch::Sender<State>,
    requests: mpsc::UnboundedSender<String>,
    killed: Notify,
}

/// All of it describes the kernel as its page knows it, so it changes when a message is delivered.
#[derive(Default)]
struct State {
    ready: Option<Value>,
    greeted: bool,
    outbox: VecDeque<Message>,
    outbox_bytes: usize,
    /// The ids of the requests that are not done, and whether each is a cell.
    pending: Vec<(Value, bool)>,
    unanswered_prompt: Option<Message>,
    /// Counts the pages that have attached.
    visits: u64,
    attached: bool,
    /// Why the process has ended.
    ended: Option<String>,
}

#[derive(Clone, Deserialize)]
struct Message {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    id: Value,
    #[serde(skip)]
    text: Utf8Bytes,
}

/// One page's hold on a kernel.
pub struct Attachment {
    pub kernel: Arc<KernelProcess>,
    visit: u64,
}

impl KernelProcess {
    pub fn spawn(program: &Path, folder: &Path, devices: &Devices) -> io::Result<Arc<Self>> {
        let mut command = Command::new(program);
        command.args(["kernel", "pipe"]).args(devices.to_options()).current_dir(folder);
        // A group of its own, for `kill` to reach its subprocesses and the terminal's Ctrl-C not to.
        #[cfg(unix)]
        command.process_group(0);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;

        let (requests, mut unsent) = mpsc::unbounded_channel::<String>();
        let mut stdin = child.stdin.take().expect("it is piped");
        tokio::spawn(async move {
            while let Some(line) = unsent.recv().await
                && stdin.write_all(line.as_bytes()).await.is_ok()
            {}
        });
        let kernel = Arc::new(Self { state: watch::Sender::default(), requests, killed: Notify::new() });
        tokio::spawn(kernel.clone().supervise(child));
        Ok(kernel)
    }

    pub fn has_ended(&self) -> bool {
        self.state.borrow().ended.is_some()
    }

    pub fn kill(&self) {
        self.killed.notify_one();
    }

    /// Takes the kernel from any page that had it.
    pub fn attach(self: Arc<Self>) -> Attachment {
        self.state.send_modify(|state| {
            (state.visits, state.attached) = (state.visits + 1, true);
            if let Some(prompt) = state.unanswered_prompt.take() {
                state.outbox_bytes += prompt.text.len();
                state.outbox.push_front(prompt);
            }
        });
        let visit = self.state.borrow().visits;
        Attachment { kernel: self, visit }
    }

    pub fn send(&self, request: &Value) {
        self.state.send_modify(|state| match request["type"].as_str() {
            Some("interrupt" | "input_reply") => state.unanswered_prompt = None,
            kind => state.pending.push((request["id"].clone(), kind == Some("execute"))),
        });
        // If the process has ended, its page is about to be told.
        drop(self.requests.send(format!("{request}\n")));
    }

    async fn supervise(self: Arc<Self>, mut child: Child) {
        let (stdout, mut stderr) =
            (child.stdout.take().expect("it is piped"), child.stderr.take().expect("it is piped"));
        let mut last_words = Vec::new();
        tokio::select! {
            _ = async { tokio::join!(self.collect(stdout), stderr.read_to_end(&mut last_words)) } => {}
            () = self.killed.notified() => {
                #[cfg(unix)]
                if let Some(id) = child.id() {
                    let _ = nix::sys::signal::killpg(nix::unistd::Pid::from_raw(id as i32), nix::sys::signal::SIGKILL);
                }
                drop(child.start_kill());
            }
        }
        let status = child.wait().await.map_or_else(|error| error.to_string(), |status| status.to_string());
        let reason = format!("The kernel's process ended ({status}). {}", String::from_utf8_lossy(&last_words));
        self.state.send_modify(|state| state.ended = Some(reason.trim_end().into()));
    }

    async fn collect(&self, stdout: ChildStdout) {
        let mut lines = BufReader::new(stdout).lines();
        while let Ok(Some(line)) = lines.next_line().await {
            let Ok(message) = serde_json::from_str::<Message>(&line) else { continue };
            if message.kind == "ready" {
                self.state.send_modify(|state| state.ready = serde_json::from_str(&line).ok());
                continue;
            }
            self.state.send_modify(|state| state.keep(Message { text: line.into(), ..message }));
            self.until(|state| (!state.attached || state.outbox_bytes < BACKLOG_BYTES).then_some(())).await;
        }
    }

    /// Waits until `read` finds something in the state.
    async fn until<T>(&self, read: impl Fn(&State) -> Option<T>) -> T {
        let mut state = self.state.subscribe();
        loop {
            if let Some(found) = read(&state.borrow_and_update()) {
                return found;
            }
            state.changed().await.expect("this kernel holds the sender");
        }
    }
}

impl State {
    fn keep(&mut self, message: Message) {
        self.outbox_bytes += message.text.len();
        self.outbox.push_back(message);
        if self.attached || self.outbox_bytes <= KEPT_BYTES {
            return;
        }
        let mut noted = Vec::new();
        self.outbox.retain_mut(|old| {
            if old.kind != "output" || self.outbox_bytes <= KEPT_BYTES / 2 {
                return true;
            }
            self.outbox_bytes -= old.text.len();
            if noted.contains(&old.id) {
                return false;
            }
            noted.push(old.id.clone());
            let content = json!({"name": "stderr", "text": "[output was dropped here while no page was open]\n"});
            old.text =
                json!({"type": "output", "id": old.id, "msg_type": "stream", "content": content}).to_string().into();
            self.outbox_bytes += old.text.len();
            true
        });
    }

    fn greeting(&self) -> Option<Value> {
        let mut ready = self.ready.clone()?;
        if self.greeted {
            let mut cells = self.pending.iter().filter(|(_, is_cell)| *is_cell).map(|(id, _)| id.clone()).peekable();
            ready["resumed"] = true.into();
            if let Some(running) = cells.peek() {
                ready["running"] = running.clone();
            }
            ready["pending"] = cells.collect();
        }
        Some(ready)
    }
}

impl Attachment {
    /// The `ready` message. The error, here and in [`Attachment::next`], is why there will be no more.
    pub async fn greeting(&self) -> Result<Utf8Bytes, String> {
        let ready = self.wait_for(State::greeting).await?;
        self.kernel.state.send_modify(|state| state.greeted = true);
        Ok(ready.to_string().into())
    }

    /// The next message. It is kept for another page until [`Attachment::delivered`] is called.
    pub async fn next(&self) -> Result<Utf8Bytes, String> {
        self.wait_for(|state| Some(state.outbox.front()?.text.clone())).await
    }

    pub fn delivered(&self) {
        self.kernel.state.send_modify(|state| {
            let Some(message) = state.outbox.pop_front_if(|_| state.visits == self.visit) else { return };
            state.outbox_bytes -= message.text.len();
            if message.kind == "input_request" {
                state.unanswered_prompt = Some(message);
            } else if message.kind == "done" && !state.pending.is_empty() {
                // The kernel answers in order.
                state.pending.remove(0);
                state.unanswered_prompt = None;
            }
        });
    }

    async fn wait_for<T>(&self, read: impl Fn(&State) -> Option<T>) -> Result<T, String> {
        let found = |state: &State| match state.visits == self.visit {
            true => read(state).map(Ok).or_else(|| state.ended.clone().map(Err)),
            false => Some(Err("This notebook's kernel is now in use in another tab.".into())),
        };
        self.kernel.until(found).await
    }
}

impl Drop for Attachment {
    fn drop(&mut self) {
        self.kernel.state.send_modify(|state| state.attached &= state.visits != self.visit);
    }
}
