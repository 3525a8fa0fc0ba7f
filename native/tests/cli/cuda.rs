//! `--device cuda` and `gradbook devices`: with no driver, and on the CUDA crate's two emulated cards.
#![cfg(target_os = "linux")]

#[path = "../../../kernels/cuda/tests/emulated/emulator/mod.rs"]
mod emulator;

use crate::workers::{assert_trained_as_one, program};
use crate::workspace::{Finished, Workspace, finish};
use emulator::{DRIVER, LIBRARIES, NVRTC};

fn run(workspace: &Workspace, installed: &[&[&str]], settings: &[(&str, &str)], arguments: &[&str]) -> Finished {
    let (folder, mut command) = (emulator::installation(installed), workspace.command(arguments));
    command.env("GRADBOOK_CUDA_PATH", folder.path()).env("XDG_CACHE_HOME", workspace.path("cache"));
    finish(command.envs(settings.iter().copied()).spawn().unwrap())
}

#[test]
fn what_is_missing_is_named() {
    let workspace = Workspace::new();
    workspace.write("main.py", "print('ran')");
    let cases: [(&[&[&str]], _); 2] = [(&[], "no usable NVIDIA driver"), (&[DRIVER], "pip install nvidia-cuda-nvrtc")];
    for (installed, message) in cases {
        assert_eq!(
            run(&workspace, installed, &[], &["run", "--device", "cuda", "main.py"]).failed(1, message).stdout,
            ""
        );
        let listed = run(&workspace, installed, &[], &["devices"]).succeeded();
        assert!(listed.starts_with("cpu ") && listed.contains("\nwebgpu ") && listed.contains(message), "{listed}");
    }
    run(&workspace, &[DRIVER, NVRTC], &[("GRADBOOK_TF32", "yes")], &["run", "--device", "cuda", "main.py"])
        .failed(1, "choose one of 0, 1");
}

#[test]
fn devices_lists_each_card_and_its_libraries() {
    let listed = run(&Workspace::new(), &[DRIVER, NVRTC, LIBRARIES], &[], &["devices"]).succeeded();
    for words in ["Emulated card 0 (sm_90)", "Emulated card 1 (sm_90)", "6144 MiB", "cuBLASLt: in use", "cuDNN: in use"]
    {
        assert!(listed.contains(words), "{listed}");
    }
}

#[test]
fn two_cards_train_as_one() {
    for libraries in ["never", "always"] {
        let (workspace, settings) = (Workspace::new(), [("GRADBOOK_CUDA_LIBRARIES", libraries)]);
        let arguments = ["run", &program("data_parallel.py"), "device", "split"];
        run(&workspace, &[DRIVER, NVRTC, LIBRARIES], &settings, &arguments).succeeded();
        assert_trained_as_one(&workspace, &["split0.json"], 2);
    }
}

#[test]
fn a_full_card_is_an_exception_that_leaves_python_usable() {
    let source = "
import mxnet as mx
from mxnet import nd
kept = nd.array([1, 2], ctx=mx.gpu())
def too_large_for_the_card():
    nd.ones((1 << 20, 1 << 20), ctx=mx.gpu())
def too_large_together():
    both = [nd.random.uniform(shape=1 << 30, ctx=mx.gpu()) for _ in range(2)]
    nd.waitall()
for attempt in (too_large_for_the_card, too_large_together):
    try:
        attempt()
    except MemoryError as error:
        print('cuda' in str(error))
    kept *= 2
    print(kept.asnumpy().tolist())
";
    let printed =
        run(Workspace::new().write("main.py", source), &[DRIVER, NVRTC], &[], &["run", "main.py"]).succeeded();
    assert_eq!(printed, "True\n[2.0, 4.0]\nTrue\n[4.0, 8.0]\n");
}
