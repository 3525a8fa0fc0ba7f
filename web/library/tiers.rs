//! Which modules a browser downloads when. A name in a list stands for its submodules too.

/// The bundle that arrives with the kernel.
pub const STARTUP: &str = "startup";

/// Imported before `_gradbook_sandbox` can import anything else. These names are exact.
pub const FROZEN: [&str; 8] = [
    "__future__",
    "codecs",
    "copyreg",
    "encodings",
    "encodings.aliases",
    "encodings.ascii",
    "encodings.latin_1",
    "encodings.utf_8",
];

/// What a first cell with `from mxnet import np` imports. A browser test checks that nothing is missing.
const AT_START: &str = "_collections_abc _sitebuiltins abc genericpath io linecache numbers os posixpath stat";

/// What a second cell is likely to import. These come with [`ARRAY_EXTRAS`].
const SOON: &str = "_py_warnings collections contextlib enum functools keyword operator reprlib types warnings";

/// What tracebacks and most notebooks import.
const COMMON: &str = "
    _ast_unparse _colorize _compat_pickle _opcode_metadata _pydatetime _strptime _weakrefset annotationlib ast base64
    bisect bz2 calendar codeop compression contextvars copy csv dataclasses datetime dis encodings.cp1252
    encodings.cp437 encodings.idna encodings.raw_unicode_escape encodings.unicode_escape encodings.utf_16
    encodings.utf_8_sig fnmatch fractions glob gzip hashlib heapq html importlib inspect ipaddress json locale
    logging lzma ntpath opcode pathlib pickle pkgutil pprint random re shutil signal statistics string struct tarfile
    tempfile textwrap threading timeit token tokenize traceback typing urllib weakref zipfile";

/// These need a desktop or other processes.
const LEFT_OUT: &str = "ensurepip tkinter venv";

/// The large faces that a first cell does not import. The others arrive with the kernel.
const LATER_FACES: &str = "
    IPython cycler gradbook.datasets matplotlib matplotlib_inline mpl_toolkits
    mxnet.callback mxnet.contrib mxnet.executor mxnet.gluon
    mxnet.image mxnet.initializer mxnet.io mxnet.kvstore mxnet.lr_scheduler mxnet.metric mxnet.model mxnet.module
    mxnet.ndarray.sparse mxnet.onnx mxnet.optimizer mxnet.profiler mxnet.recordio mxnet.rnn mxnet.symbol
    mxnet.test_utils mxnet.visualization mxnet.monitor mxnet._operators.graph_classic mxnet._operators.graph_numpy
    mxnet._operators.layers_shapes _gradbook_check gradbook._timeline gradbook.safetensors";

/// Small parts of the array faces that a first cell does not import.
const ARRAY_EXTRAS: &str = "
    _arrays.linalg _arrays.objects mxnet._operators.layers_image mxnet.ndarray.contrib mxnet.operator mxnet.runtime";

/// Downloads, pip, shell commands and pools.
const SYSTEM_FACES: &str = "_gradbook_http _gradbook_pip _gradbook_pools _gradbook_shell pip requests";

/// None for a standard module that is not shipped.
pub fn bundle_of_standard(module: &str) -> Option<&'static str> {
    let tiers = [(AT_START, Some(STARTUP)), (SOON, Some("extras")), (COMMON, Some("common")), (LEFT_OUT, None)];
    tiers.into_iter().find(|(names, _)| includes(names, module)).map_or(Some("rare"), |(_, bundle)| bundle)
}

/// Faces that share no bundle with the rest, so that a page that never imports one downloads none of it.
const SEPARATE_FACES: [&str; 3] = ["numpy", "paddle", "pandas"];

fn separate_face(path: &str) -> Option<&'static str> {
    SEPARATE_FACES.into_iter().find(|face| includes(face, &path.replace('/', ".")))
}

pub fn bundle_of_source(path: &str) -> String {
    separate_face(path).map_or_else(|| "sources".to_owned(), |face| format!("{face}_sources"))
}

pub fn bundle_of_face(path: &str) -> &'static str {
    if let Some(face) = separate_face(path) {
        return face;
    }
    let module = path.replace('/', ".");
    let tiers = [(SYSTEM_FACES, "system"), (LATER_FACES, "faces"), (ARRAY_EXTRAS, "extras")];
    tiers.into_iter().find(|(names, _)| includes(names, &module)).map_or(STARTUP, |(_, bundle)| bundle)
}

fn includes(names: &str, module: &str) -> bool {
    let mut rests = names.split_whitespace().filter_map(|name| module.strip_prefix(name));
    rests.any(|rest| rest.is_empty() || rest.starts_with('.'))
}
