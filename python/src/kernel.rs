//! The cell protocol's entry points: execute a cell, answer a query, or run a script or notebook file.

use std::ffi::OsString;
use std::path::Path;
use std::rc::Rc;

use rustpython_vm::builtins::{PyBaseExceptionRef, PyBytesRef};
use rustpython_vm::function::IntoFuncArgs;
use rustpython_vm::{AsObject, Interpreter, PyObjectRef, PyResult, TryFromObject, VirtualMachine};
use serde_json::{Value, json};

use crate::notebook::Recorder;
use crate::session::Session;
use crate::{Host, Notebook, Output, Stream, interpreter, json};

/// The exit status when a program could not be started, as in CPython.
const CANNOT_START: i32 = 2;
/// 128 + SIGINT, as shells report it.
const INTERRUPTED: i32 = 130;

/// A Python interpreter. A thread has at most one.
pub struct Kernel {
    interpreter: Interpreter,
    session: Rc<Session>,
    execution_count: u32,
}

/// How a file ended.
pub struct Run {
    pub exit_code: i32,
    /// With this run's outputs, if the file was a notebook that could be read.
    pub notebook: Option<Notebook>,
}

pub fn is_notebook(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ipynb"))
}

/// The version of the language, such as `3.14.0`.
pub fn python_version() -> String {
    use rustpython_vm::version::{MAJOR, MICRO, MINOR};
    format!("{MAJOR}.{MINOR}.{MICRO}")
}

impl Kernel {
    /// Starts Python, with `folder` as its working directory if one is given. The error is a traceback.
    pub fn start(host: impl Host + 'static, folder: Option<&str>) -> Result<Self, String> {
        let session = Session::open(Box::new(host));
        let interpreter = interpreter::build();
        #[cfg(unix)]
        interpreter.enter(|vm| crate::interrupt::install_handler(vm).map_err(|error| describe(&error, vm)))?;
        interpreter.enter(|vm| call::<PyObjectRef>(vm, "start", (folder,)).map_err(|error| describe(&error, vm)))?;
        Ok(Self { interpreter, session, execution_count: 0 })
    }

    pub fn execution_count(&self) -> u32 {
        self.execution_count
    }

    /// Executes a cell. Its outputs, an error too, go to the host as they happen.
    ///
    /// If it raised an exception or called `sys.exit`, gives the status that a process would end with.
    pub fn execute(&mut self, code: &str) -> Option<i32> {
        self.execution_count += 1;
        self.step(|vm| call(vm, "execute_cell", (code, self.execution_count))).unwrap_or_else(Some)
    }

    /// Executes code that the user did not type, as cell 0, and leaves the count of cells alone.
    pub fn execute_uncounted(&mut self, code: &str) -> Option<i32> {
        self.step(|vm| call(vm, "execute_cell", (code, 0))).unwrap_or_else(Some)
    }

    /// Answers a request that runs no cell, such as `complete`, with the fields of its `done` message.
    pub fn query(&self, request_json: &str) -> String {
        let reply = serde_json::from_str(request_json).map(|request| self.answer(&request));
        reply
            .unwrap_or_else(|error| json!({"status": "error", "message": format!("the request is not JSON: {error}")}))
            .to_string()
    }

    /// [`Kernel::query`] on parsed JSON.
    pub fn answer(&self, request: &Value) -> Value {
        self.interpreter.enter(|vm| {
            let reply = json::to_python(request, vm).and_then(|request| call::<PyObjectRef>(vm, "answer", (request,)));
            let reply = reply.and_then(|reply| json::from_python(&reply, vm));
            reply.unwrap_or_else(|error| json!({"status": "error", "message": describe(&error, vm)}))
        })
    }

    /// Drops a SIGINT that came while no Python ran, and that would otherwise stop the next cell.
    pub fn discard_signals(&self) {
        self.interpreter.enter(|vm| drop(vm.check_signals()));
    }

    /// Does what Python does at exit. Gives an exit status if that failed.
    pub fn finish(&self) -> Option<i32> {
        self.step(|vm| call::<PyObjectRef>(vm, "finish_program", ())).err()
    }

    /// Calls one of gradbook's Python functions that takes a list of words and gives an exit status.
    pub fn run_tool(&self, module: &'static str, function: &'static str, words: &[String]) -> i32 {
        let status = self.step(|vm| {
            let words: Vec<PyObjectRef> = words.iter().map(|word| vm.new_pyobj(word.as_str())).collect();
            vm.import(module, 0)?.get_attr(function, vm)?.call((words,), vm)?.try_into_value(vm)
        });
        self.finish().unwrap_or(status.unwrap_or_else(|failure| failure))
    }

    /// Runs a script or a notebook in a new `__main__`, then does what Python does at exit.
    pub fn run(&mut self, path: &Path, arguments: &[OsString]) -> Run {
        let (exit_code, notebook) = match self.load(path, arguments) {
            Err(exit_code) => return Run { exit_code, notebook: None },
            Ok(source) if !is_notebook(path) => {
                (self.step(|vm| call(vm, "run_script", (source,))).unwrap_or_else(Some), None)
            }
            Ok(source) => match Notebook::parse(source.as_bytes()) {
                Ok(mut notebook) => (self.run_cells(&mut notebook), Some(notebook)),
                Err(reason) => {
                    self.complain(&format!("gradbook: cannot run {}: {reason}", path.display()));
                    return Run { exit_code: CANNOT_START, notebook: None };
                }
            },
        };
        let finished = self.finish();
        Run { exit_code: exit_code.or(finished).unwrap_or(0), notebook }
    }

    /// Reads a program and sets up `sys` for it.
    fn load(&self, path: &Path, arguments: &[OsString]) -> Result<PyBytesRef, i32> {
        let source = self.step(|vm| {
            let words = std::iter::once(path.as_os_str()).chain(arguments.iter().map(OsString::as_os_str));
            let argv = vm.ctx.new_list(words.map(|word| vm.fsdecode(word).into()).collect());
            call::<Option<PyBytesRef>>(vm, "load_program", (argv, is_notebook(path)))
        })?;
        source.ok_or(CANNOT_START)
    }

    /// Executes a notebook's cells up to the first that fails or exits, and stores their outputs in it.
    fn run_cells(&mut self, notebook: &mut Notebook) -> Option<i32> {
        self.execution_count = 0;
        self.session.recorder.replace(Some(Recorder::default()));
        let mut exit_code = None;
        for (index, code) in notebook.code_cells() {
            if let Some(recorder) = self.session.recorder.borrow_mut().as_mut() {
                recorder.begin_cell(index, self.execution_count + 1);
            }
            exit_code = self.execute(&code);
            if exit_code.is_some() {
                break;
            }
        }
        notebook.set_outputs(self.session.recorder.take().unwrap_or_default());
        exit_code
    }

    /// Runs one step of the runner. It reports the user's errors itself, so an exception gets here only if that failed
    /// or was interrupted. The error is then an exit status.
    fn step<T>(&self, action: impl FnOnce(&VirtualMachine) -> PyResult<T>) -> Result<T, i32> {
        self.interpreter.enter(|vm| {
            action(vm).map_err(|error| {
                if error.fast_isinstance(vm.ctx.exceptions.keyboard_interrupt) {
                    let name = String::from("KeyboardInterrupt");
                    let traceback = vec![name.clone()];
                    let _ = self.session.publish(Output::Error { name, value: String::new(), traceback });
                    return INTERRUPTED;
                }
                self.complain(describe(&error, vm).trim_end());
                1
            })
        })
    }

    fn complain(&self, line: &str) {
        // If stderr cannot be written there is nowhere left to say so, and the exit status still tells.
        let _ = self.session.publish(Output::Stream { stream: Stream::Stderr, bytes: format!("{line}\n").into() });
    }
}

/// Calls a function of runtime/_gradbook_runner.
fn call<T: TryFromObject>(vm: &VirtualMachine, function: &'static str, arguments: impl IntoFuncArgs) -> PyResult<T> {
    vm.import("_gradbook_runner", 0)?.get_attr(function, vm)?.call(arguments, vm)?.try_into_value(vm)
}

fn describe(error: &PyBaseExceptionRef, vm: &VirtualMachine) -> String {
    let mut text = String::new();
    vm.write_exception(&mut text, error).expect("writing to a string cannot fail");
    text
}
