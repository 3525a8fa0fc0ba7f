//! Builds stand-ins for NVIDIA's libraries, which the back end loads as it would the real ones. They run the
//! generated CUDA C on the host, and abort on a call that NVIDIA's documentation forbids.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

pub const DRIVER: &[&str] = &["libcuda.so.1"];
pub const NVRTC: &[&str] = &["libnvrtc.so.13"];
pub const LIBRARIES: &[&str] =
    &["libcublasLt.so.13", "libcudnn.so.9", "libcudnn_graph.so.9", "libcudnn_ops.so.9", "libcudnn_cnn.so.9"];

/// The one file that plays every library.
pub static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    // Every package that uses the emulator lies one or two folders below the workspace.
    let sources =
        Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().map(|root| root.join("kernels/cuda/tests/emulated/emulator"));
    let sources = sources.into_iter().find(|folder| folder.is_dir()).unwrap();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(concat!(env!("CARGO_PKG_NAME"), "-emulator"));
    fs::create_dir_all(&folder).unwrap();
    let library = folder.join("emulator.so");
    let mut compiler = Command::new("c++");
    // A fortified `longjmp` refuses to change stacks.
    compiler.args(["-std=c++17", "-O1", "-U_FORTIFY_SOURCE", "-fPIC", "-shared", "-x", "c++", "/dev/null"]);
    for part in ["driver.h", "blas.h", "dnn.h"] {
        compiler.arg("-include").arg(sources.join(part));
    }
    compiler.arg(format!("-DBUILD_FOLDER={folder:?}")).arg(format!("-DDEVICE_HEADER={:?}", sources.join("device.h")));
    assert!(compiler.args(["-ldl", "-o"]).arg(&library).status().expect("the emulator needs a C++ compiler").success());
    library
});

/// A folder in which these libraries are installed.
pub fn installation(parts: &[&[&str]]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    parts.concat().iter().for_each(|name| std::os::unix::fs::symlink(&*LIBRARY, folder.path().join(name)).unwrap());
    folder
}
