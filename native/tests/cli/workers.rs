//! Training on several GPUs, and on several processes under Open MPI.

use std::process::{Command, Stdio};

use crate::workspace::{Finished, Workspace, finish, repository};

pub fn program(name: &str) -> String {
    repository().join("tests/programs").join(name).to_str().unwrap().to_owned()
}

/// Two workers on this machine, which talk through shared memory. The time limit turns a hang into a failure.
fn mpirun(workspace: &Workspace, arguments: &[&str]) -> Finished {
    let mut command = Command::new("mpirun");
    command.args(["-n", "2", "--oversubscribe", "--allow-run-as-root", "--bind-to", "none", "--timeout", "240"]);
    command.args(["--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "plm_rsh_agent", "false"]);
    command.args([env!("CARGO_BIN_EXE_gradbook"), "run", "--device", "cpu"]).args(arguments);
    // Open MPI's own files would collide with those of a test that runs beside this one.
    command.current_dir(workspace.path("")).env("TMPDIR", workspace.path("")).env_remove("GRADBOOK_PATH");
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let finished = finish(child.expect("these tests need mpirun: on Debian, install openmpi-bin"));
    assert!(!finished.stderr.contains("time limit"), "{finished:#?}");
    finished
}

/// Each file has the weights on each of `gpus` GPUs, which must be those of one process on the whole batch.
pub fn assert_trained_as_one(workspace: &Workspace, files: &[&str], gpus: usize) {
    workspace
        .run(&["run", "--device", "cpu", "--gpus", "1", &program("data_parallel.py"), "local", "whole"])
        .succeeded();
    let weights = |file| serde_json::from_value::<Vec<Vec<f64>>>(workspace.json(file)).unwrap();
    let expected = &weights("whole0.json")[0];
    let replicas: Vec<_> = files.iter().flat_map(|file| weights(file)).collect();
    assert_eq!(replicas.len(), files.len() * gpus);
    for actual in replicas {
        assert_eq!(actual.len(), expected.len());
        assert!(actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-5), "{actual:?}\n{expected:?}");
    }
}

#[test]
fn two_logical_gpus_train_as_one() {
    for device in ["cpu", "webgpu"] {
        let workspace = Workspace::new();
        workspace
            .run(&["run", "--device", device, "--gpus", "2", &program("data_parallel.py"), "nccl", "split"])
            .succeeded();
        assert_trained_as_one(&workspace, &["split0.json"], 2);
    }
}

#[test]
fn two_workers_train_as_one() {
    for gpus in [1, 2] {
        let workspace = Workspace::new();
        let run = mpirun(&workspace, &["--gpus", &gpus.to_string(), &program("data_parallel.py"), "dist_sync", "rank"]);
        assert_eq!(run.status, 0, "{run:#?}");
        assert_trained_as_one(&workspace, &["rank0.json", "rank1.json"], gpus);
    }
}

#[test]
fn a_store_spans_the_workers() {
    let run = mpirun(&Workspace::new(), &[&program("two_workers.py")]);
    assert!(run.status == 0 && run.stderr.matches("OK").count() == 2, "{run:#?}");
}

#[test]
fn a_worker_that_stops_ends_the_job() {
    let endings = [
        ("raise ValueError('bad batch')", "bad batch"),
        ("os.kill(os.getpid(), 9)", "signal 9"),
        ("sys.exit(0)", "one worker has finished while another still trains"),
    ];
    for (ending, message) in endings {
        let source = format!(
            "import os, sys\nimport mxnet as mx\nstore = mx.kv.create('dist_sync')\nstore.init(0, mx.nd.ones(2))\n\
             if store.rank == 1:\n    {ending}\nstore.push(0, mx.nd.ones(2))\nprint('pushed')\n"
        );
        let run = mpirun(Workspace::new().write("main.py", source), &["main.py"]);
        assert!(run.status != 0 && !run.stdout.contains("pushed"), "{run:#?}");
        assert!(run.stderr.contains(message) || run.stdout.contains(message), "{run:#?}");
    }
}

#[test]
fn without_mpirun_there_is_one_worker_unless_another_launcher_expects_more() {
    let workspace = Workspace::new();
    workspace.write(
        "main.py",
        "import mxnet as mx\nstore = mx.kv.create('dist_sync')\nprint(store.rank, store.num_workers)",
    );
    assert_eq!(workspace.run(&["run", "main.py"]).succeeded(), "0 1\n");
    finish(workspace.command(&["run", "main.py"]).env("DMLC_NUM_WORKER", "2").spawn().unwrap())
        .failed(1, "mpirun -n 2");
}
