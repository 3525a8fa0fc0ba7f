//! The replies to Jupyter's requests that run no cell.

use serde_json::{Map, Value, json};

use super::wire::{PROTOCOL_VERSION, Request};

pub fn kernel_info() -> Value {
    json!({
        "status": "ok",
        "protocol_version": PROTOCOL_VERSION,
        "implementation": "gradbook",
        "implementation_version": env!("CARGO_PKG_VERSION"),
        "language_info": {
            "name": "python",
            "version": gradbook_python::python_version(),
            "mimetype": "text/x-python",
            "file_extension": ".py",
            "pygments_lexer": "ipython3",
            "codemirror_mode": {"name": "ipython", "version": 3},
            "nbconvert_exporter": "python",
        },
        "banner": crate::repl::banner(),
        "help_links": [],
    })
}

pub fn unsupported(request: &Request) -> Value {
    failure("NotImplementedError", &format!("gradbook does not support {}", request.kind()))
}

pub fn failure(name: &str, value: &str) -> Value {
    json!({"status": "error", "ename": name, "evalue": value, "traceback": []})
}

/// `ask` puts a query of docs/protocol.md to the kernel.
pub fn reply_to(request: &Request, ask: impl Fn(&Value) -> Value) -> Value {
    let content = &request.content;
    let answer = |kind: &str, shape: fn(Value) -> Value| {
        let source = content["detail_level"] == 1;
        let answer =
            ask(&json!({"type": kind, "code": content["code"], "cursor": content["cursor_pos"], "source": source}));
        if let Some(message) = answer["message"].as_str() { failure("RuntimeError", message) } else { shape(answer) }
    };
    match request.kind() {
        "kernel_info_request" => kernel_info(),
        "complete_request" => answer("complete", completions),
        "inspect_request" => answer("inspect", inspection),
        "is_complete_request" => answer("is_complete", |answer| answer),
        // The kernel keeps no history and opens no comms, but front ends wait for these replies.
        "history_request" => json!({"status": "ok", "history": []}),
        "comm_info_request" => json!({"status": "ok", "comms": {}}),
        _ => unsupported(request),
    }
}

fn completions(answer: Value) -> Value {
    let (start, end) = (&answer["start"], &answer["end"]);
    let matches = || answer["matches"].as_array().into_iter().flatten();
    let typed = matches().map(|one| json!({"start": start, "end": end, "text": one["text"], "type": one["kind"]}));
    json!({
        "status": "ok",
        "matches": matches().map(|one| &one["text"]).collect::<Vec<_>>(),
        "cursor_start": start,
        "cursor_end": end,
        "metadata": {"_jupyter_types_experimental": typed.collect::<Vec<_>>()},
    })
}

fn inspection(answer: Value) -> Value {
    let data = if answer["found"] == true { json!({"text/plain": answer["text"]}) } else { json!({}) };
    json!({"status": "ok", "found": answer["found"], "data": data, "metadata": {}})
}

/// The values of an `execute_request`'s `user_expressions`.
pub fn user_expressions(request: &Request, ask: impl Fn(&Value) -> Value) -> Map<String, Value> {
    let evaluate = |code| {
        let answer = ask(&json!({"type": "evaluate", "code": code}));
        match answer["message"].as_str().map(|message| message.split_once(": ").unwrap_or(("Exception", message))) {
            Some((name, value)) => failure(name, value),
            None => json!({"status": "ok", "data": {"text/plain": answer["text"]}, "metadata": {}}),
        }
    };
    let expressions = request.content["user_expressions"].as_object().into_iter().flatten();
    expressions.map(|(name, code)| (name.clone(), evaluate(code))).collect()
}
