//! The kernels of `gradbook notebook`, over its WebSocket.

use nix::sys::signal::kill;
use nix::unistd::Pid;
use serde_json::{Value, json};

use crate::server_client::{Server, eventually};

#[test]
fn each_notebook_has_its_own_kernel_in_its_own_folder() {
    let server = Server::start();
    let (mut first, ready) = server.kernel("a.ipynb");
    assert_eq!(json!([ready["type"], ready["backend"], ready["resumed"]]), json!(["ready", "cpu", null]));
    let (mut second, _) = server.kernel_with("sub/b.ipynb", json!({"type": "start", "gpus": 2}));
    first.begin("one", "x = 1\nx");
    let content = json!({"data": {"text/plain": "1"}, "execution_count": 1, "metadata": {}});
    assert_eq!(
        first.receive(),
        json!({"type": "output", "id": "one", "msg_type": "execute_result", "content": content})
    );
    assert_eq!(
        first.receive(),
        json!({"type": "done", "id": "one", "status": "ok", "exit_code": 0, "execution_count": 1})
    );
    assert_eq!(second.execute("x"), "NameError");
    assert_eq!(second.execute("import os, _gradbook\nos.listdir(), _gradbook.gpu_count()"), "(['b.ipynb'], 2)");
}

#[test]
fn queries_wait_for_the_cell_and_bad_requests_are_refused() {
    let server = Server::start();
    let (mut page, _) = server.kernel("a.ipynb");
    page.begin("one", "import time\ntime.sleep(0.2)\nvélo = float('nan')");
    page.send(json!({"type": "complete", "id": "two", "code": "'😀' + vé", "cursor": 8}));
    assert_eq!(page.receive()["id"], "one");
    let matches = json!([{"text": "vélo", "kind": "variable"}]);
    assert_eq!(page.receive(), json!({"type": "done", "id": "two", "matches": matches, "start": 6, "end": 8}));
    for bad in
        [json!({"type": "dance"}), json!({"type": "execute", "code": 1}), json!({"type": "complete"}), json!([1])]
    {
        page.send(bad);
        let done = page.receive();
        assert!(done["status"] == "error" && done["message"].is_string(), "{done}");
    }
    assert_eq!(page.execute("vélo"), "nan");
}

#[test]
fn stop_interrupts_the_cell_and_keeps_the_variables() {
    let server = Server::start();
    let (mut page, _) = server.kernel("a.ipynb");
    for work in ["while True: pass", "import time; time.sleep(600)", "input()"] {
        page.begin("slow", &format!("x = 5\nprint('go')\n{work}"));
        assert_eq!(page.receive()["msg_type"], "stream");
        if work == "input()" {
            assert_eq!(page.receive()["type"], "input_request");
        }
        page.send(json!({"type": "interrupt"}));
        let (text, done) = page.outputs();
        assert!(text.ends_with("KeyboardInterrupt") && done["exit_code"] == 130, "{work}: {text} {done}");
    }
    page.begin("slow", "while True: pass");
    page.send(json!({"type": "interrupt"}));
    assert_eq!(page.outputs().1["exit_code"], 130);
    // With nothing running, it must not wait for the next cell.
    page.send(json!({"type": "interrupt"}));
    assert_eq!(page.execute("x"), "5");
}

#[test]
fn input_asks_the_page_and_asks_again_after_a_reload() {
    let server = Server::start();
    let (mut page, _) = server.kernel("a.ipynb");
    page.begin("ask", "from getpass import getpass\nprint('first')\ninput('name? '), getpass()");
    let question = json!({"type": "input_request", "id": "ask", "prompt": "name? ", "password": false});
    assert_eq!(page.outputs(), ("first\n".into(), question.clone()));
    page.close();
    let (mut page, _) = server.kernel("a.ipynb");
    assert_eq!(page.receive(), question);
    page.send(json!({"type": "input_reply", "value": "Ada\nL"}));
    assert_eq!(page.receive()["password"], true);
    page.send(json!({"type": "input_reply", "value": "pw"}));
    assert_eq!(page.outputs().0, "('Ada\\nL', 'pw')");

    page.begin("ask", "input()");
    page.receive();
    page.send(json!({"type": "input_reply", "value": null}));
    assert_eq!(page.outputs().0, "EOFError");
}

#[test]
fn a_reload_finds_the_kernel_running_and_gets_what_it_missed() {
    let server = Server::start();
    let (mut page, _) = server.kernel("a.ipynb");
    let wait = "import os, time\nx = 3\nwhile not os.path.exists('go'): time.sleep(0.01)\nprint('missed')\nopen('printed', 'w').close()";
    page.begin("slow", wait);
    page.begin("queued", "x");
    page.close();
    server.workspace.write("work/go", "");
    eventually(|| server.workspace.path("work/printed").exists());
    assert_eq!(server.rename("a.ipynb", "c.ipynb"), 204);

    let (mut page, ready) = server.kernel("c.ipynb");
    assert_eq!(
        json!([ready["resumed"], ready["running"], ready["pending"]]),
        json!([true, "slow", ["slow", "queued"]])
    );
    assert_eq!([page.outputs().0, page.outputs().0], ["missed\n", "3"]);

    let (mut other_tab, ready) = server.kernel("c.ipynb");
    assert_eq!(ready["running"], Value::Null);
    assert!(page.receive()["message"].as_str().unwrap().contains("another tab"));
    assert_eq!(other_tab.execute("x"), "3");
}

#[test]
fn a_flood_with_no_page_is_bounded_and_does_not_stop_the_cell() {
    let server = Server::start();
    let (mut page, _) = server.kernel("a.ipynb");
    let flood = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.01)\n\
                 for _ in range(50): print('x' * 2**20)\nprint('end')\nopen('printed', 'w').close()";
    page.begin("flood", flood);
    page.close();
    server.workspace.write("work/go", "");
    eventually(|| server.workspace.path("work/printed").exists());
    let (text, done) = server.kernel("a.ipynb").0.outputs();
    assert!(text.starts_with("[output was dropped") && text.ends_with("end\n") && text.len() < 40 << 20);
    assert_eq!(done["status"], "ok");
}

#[test]
fn printed_text_arrives_whole_and_in_order_from_subprocesses_too() {
    let server = Server::start();
    let (mut page, _) = server.kernel("a.ipynb");
    let split = "import os, sys, time\nsys.stdout.buffer.write(b'\\xc3'); time.sleep(0.2); sys.stdout.buffer.write(b'\\xa9\\n')";
    let children = "os.system('echo child; cat'); print('after', file=sys.stderr); os.write(1, b'{raw}');";
    assert_eq!(page.execute(&format!("{split}\n{children}")), "é\nchild\nafter\n{raw}");
    assert_eq!(page.execute("for i in range(5000): print(i)"), (0..5000).map(|i| format!("{i}\n")).collect::<String>());
}

#[test]
fn a_crash_or_a_restart_leaves_the_server_and_gives_a_new_kernel() {
    let server = Server::start();
    let (mut page, _) = server.kernel("a.ipynb");
    page.begin("crash", "import os\nos._exit(9)");
    let fatal = page.receive();
    assert!(fatal["type"] == "fatal" && fatal["message"].as_str().unwrap().contains('9'), "{fatal}");

    let (mut page, ready) = server.kernel("a.ipynb");
    assert_eq!(ready["resumed"], Value::Null);
    let process = Pid::from_raw(page.execute("import os\nos.getpid()").parse().unwrap());
    page.begin("stubborn", "import signal\nsignal.signal(2, signal.SIG_IGN)\nwhile True: pass");
    page.send(json!({"type": "restart"}));
    assert!(page.0.read().unwrap().is_close());
    eventually(|| kill(process, None).is_err());
    assert_eq!(server.kernel("a.ipynb").0.execute("os"), "NameError");

    let (_, fatal) = server.kernel_with("sub/b.ipynb", json!({"type": "start", "device": "cuda"}));
    assert!(fatal["type"] == "fatal" && fatal["message"].as_str().unwrap().contains("cuda"), "{fatal}");
}

#[test]
fn kernels_close_their_files_and_end_with_the_server() {
    let mut server = Server::start();
    let (mut page, _) = server.kernel("a.ipynb");
    page.begin("slow", "log = open('log', 'w')\nlog.write('kept')\nprint('go')\nwhile True: pass");
    page.receive();
    server.process.kill().unwrap();
    eventually(|| server.workspace.read("work/log") == "kept");
}
