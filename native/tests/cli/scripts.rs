//! `gradbook run FILE.py`.

use std::io::Read;

use crate::workspace::{Workspace, finish, script};

#[test]
fn a_script_gets_every_word_after_its_name() {
    let workspace = Workspace::new();
    workspace
        .write("src/main.py", "import sys, beside\nprint(__name__, sys.argv, beside.VALUE)")
        .write("src/beside.py", "VALUE = 7");
    let printed = workspace
        .run(&["run", "--gpus", "1", "src/main.py", "--device", "é", "--", "--help", "--output", ""])
        .succeeded();
    assert_eq!(printed, "__main__ ['src/main.py', '--device', 'é', '--', '--help', '--output', ''] 7\n");
    assert_eq!(workspace.files(""), ["src/beside.py", "src/main.py"]);
}

#[test]
fn exit_statuses_are_pythons() {
    for (source, status, message) in [
        ("import sys; sys.exit(3)", 3, ""),
        ("import sys; sys.exit('no data')", 1, "no data"),
        ("import sys; sys.exit(-1)", 255, ""),
        ("assert 1 == 2", 1, "AssertionError"),
        ("def f(:", 1, "SyntaxError"),
        ("def f(): f()\nf()", 1, "RecursionError"),
    ] {
        script(source).failed(status, message);
    }
    assert_eq!(script("print(1)\nexit()\nprint(2)").succeeded(), "1\n");
}

#[test]
fn a_wrong_command_line_says_what_is_wrong() {
    let workspace = Workspace::new();
    workspace.write("main.py", "print('ran')").write("folder/file", "");
    for (arguments, status, message) in [
        (&["run", "absent.py"][..], 2, "cannot read absent.py"),
        (&["run", "folder"], 2, "cannot read folder"),
        (&["run"], 2, "<FILE>"),
        (&["run", "--device", "tpu", "main.py"], 2, "possible values"),
        (&["run", "--gpus", "many", "main.py"], 2, "--gpus"),
        (&["run", "--output", "out.ipynb", "main.py"], 2, "FILE is a script"),
        (&["run", "--device", "cuda", "main.py"], 1, "cuda"),
    ] {
        assert_eq!(workspace.run(arguments).failed(status, message).stdout, "");
    }
}

#[test]
fn device_and_gpus_reach_the_engine() {
    let workspace = Workspace::new();
    workspace.write("main.py", "import _gradbook\nprint(_gradbook.status()[0], _gradbook.gpu_count())");
    assert_eq!(workspace.run(&["run", "--device", "cpu", "main.py"]).succeeded(), "cpu 0\n");
    assert_eq!(workspace.run(&["run", "--device", "cpu", "--gpus", "3", "main.py"]).succeeded(), "cpu 3\n");
    assert_eq!(workspace.run(&["run", "--device", "webgpu", "main.py"]).succeeded(), "webgpu 1\n");
}

#[test]
fn a_traceback_shows_the_users_lines_and_no_others() {
    let source = "import matplotlib.pyplot as plt\ndef draw():\n    plt.plot([1, 2], [1, 2, 3])\ndraw()\n";
    let stderr = script(source).failed(1, "ValueError").stderr;
    let frames: Vec<&str> =
        stderr.lines().filter_map(|line| line.strip_prefix("  File ")?.rsplit('/').next()).collect();
    assert_eq!(frames, ["main.py\", line 4, in <module>", "main.py\", line 3, in draw"]);
    assert!(stderr.contains("    plt.plot([1, 2], [1, 2, 3])\n"), "{stderr}");
}

#[test]
fn ctrl_c_stops_a_loop_a_sleep_and_a_read() {
    let in_generators = ["any(time.sleep(600) for _ in 'a')", "any(sys.stdin.read(1) for _ in 'a')"];
    for work in
        ["while True: pass", "time.sleep(600)", "sys.stdin.readline()", "input()"].into_iter().chain(in_generators)
    {
        let workspace = Workspace::new();
        workspace.write(
            "main.py",
            format!(
                "import sys, time\ntry:\n    print('go')\n    {work}\nfinally:\n    open('ended', 'w').write('yes')"
            ),
        );
        workspace.run_interrupted(&["run", "main.py"]).failed(130, "KeyboardInterrupt");
        assert_eq!(workspace.read("ended"), "yes");
    }
}

#[test]
fn an_interrupt_is_survived_at_any_instruction() {
    let source = r#"
import contextlib, itertools, signal
signal.signal(signal.SIGALRM, signal.getsignal(signal.SIGINT))

def generator():
    for i in itertools.count():
        with contextlib.nullcontext(): yield i * 2 + 1

def handling():
    while True:
        try: raise KeyError(1)
        except KeyError as error: total = [i + 1 for i in range(9)]

for work in [lambda: all(generator()), lambda: any(False for _ in iter(int, 1)), lambda: {i % 5: i for i in itertools.count()}, handling]:
    for attempt in range(200):
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.001)
            work()
        except KeyboardInterrupt:
            pass
print("survived")
"#;
    assert_eq!(script(source).succeeded(), "survived\n");
}

#[test]
fn a_closed_pipe_ends_the_script() {
    let workspace = Workspace::new();
    let mut child =
        workspace.write("main.py", "while True: print('y' * 100)").command(&["run", "main.py"]).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let stderr = finish(child).failed(1, "BrokenPipeError").stderr;
    assert!(!stderr.contains("panicked"), "{stderr}");
}

#[test]
fn scripts_read_alike_however_they_were_saved() {
    let clean = "text = '''é\n'''\nif text:\n\tprint(repr(text))\n";
    let latin = b"# -*- coding: latin-1 -*-\ntext = '''\xe9\n'''\nprint(repr(text))".to_vec();
    let variants =
        [format!("\u{feff}{clean}"), clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), clean.trim_end().into()];
    for source in variants.map(String::into_bytes).into_iter().chain([latin]) {
        assert_eq!(script(source).succeeded(), "'é\\n'\n");
    }
    script(b"print('\xe9')").failed(1, "SyntaxError");
}

#[test]
fn standard_input_and_binary_output_pass_through() {
    let workspace = Workspace::new();
    workspace
        .write("main.py", "import sys\nprint(input('? '))\nsys.stdout.buffer.write(sys.stdin.read().upper().encode())");
    assert_eq!(workspace.run_with_input(&["run", "main.py"], "one\ntwo\n").succeeded(), "? one\nTWO\n");
}

#[test]
fn files_left_open_are_whole_and_exit_handlers_run() {
    let workspace = Workspace::new();
    let source = "import atexit, gzip\natexit.register(print, 'bye')\nlog = open('log', 'w')\nlog.write('kept')\n\
                  packed = gzip.open('log.gz', 'wt')\npacked.write('packed')";
    assert_eq!(workspace.write("main.py", source).run(&["run", "main.py"]).succeeded(), "bye\n");
    assert_eq!(workspace.read("log"), "kept");
    workspace.write("main.py", "import gzip\nprint(gzip.open('log.gz', 'rt').read())");
    assert_eq!(workspace.run(&["run", "main.py"]).succeeded(), "packed\n");
}

#[test]
fn the_standard_library_works() {
    let source = r#"
import argparse, collections, csv, dataclasses, datetime, decimal, hashlib, io, json, logging, pathlib, pickle, random
import re, subprocess, tarfile, tempfile, zipfile

@dataclasses.dataclass
class Point:
    x: int

print(pickle.loads(pickle.dumps(Point(2))), json.loads('{"a": [1.5]}'), list(csv.reader(['a,"b,c"'])))
print(hashlib.sha256(b"abc").hexdigest()[:8], datetime.date(2024, 2, 28) + datetime.timedelta(2), decimal.Decimal("0.1") * 3)
print(random.Random(1).randrange(100), re.sub(r"\d+", "n", "a12"), collections.Counter("aab").most_common(1))
with tempfile.TemporaryDirectory() as folder:
    archive = pathlib.Path(folder, "a.zip")
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("inner", "text")
    print(zipfile.ZipFile(archive).read("inner"), subprocess.check_output(["echo", "child"]))
"#;
    let expected =
        "Point(x=2) {'a': [1.5]} [['a', 'b,c']]\nba7816bf 2024-03-01 0.3\n17 an [('a', 2)]\nb'text' b'child\\n'\n";
    assert_eq!(script(source).succeeded(), expected);
}
