//! `_gradbook_system`: the [`Host`](crate::Host) and the cell protocol, as functions for the runner's Python.

pub(crate) use _gradbook_system::module_def;

#[rustpython_vm::pymodule]
mod _gradbook_system {
    use std::cell::RefCell;
    use std::io;
    use std::time::Duration;

    use rustpython_vm::builtins::{PyBaseExceptionRef, PyDictRef, PyStrRef, PyTypeRef};
    use rustpython_vm::convert::ToPyException;
    use rustpython_vm::function::{ArgBytesLike, FuncArgs};
    use rustpython_vm::{AsObject, PyObjectRef, PyResult, VirtualMachine};
    use serde_json::Value;

    use crate::http::{Part, Request};
    use crate::session::Session;
    use crate::{Bundle, Output, Stream, cell_compiler, json};

    /// How long an interrupt can go unnoticed during `time.sleep`.
    const SLEEP_SLICE: Duration = Duration::from_millis(50);

    fn os_error(error: io::Error, vm: &VirtualMachine) -> PyBaseExceptionRef {
        match error.raw_os_error() {
            Some(_) => error.to_pyexception(vm),
            None => vm.new_os_error(error.to_string()),
        }
    }

    fn check_interrupt(vm: &VirtualMachine) -> PyResult<()> {
        if Session::current().host.take_interrupt() {
            return Err(vm.new_exception_empty(vm.ctx.exceptions.keyboard_interrupt.to_owned()));
        }
        // Twice, since the handler in interrupt.rs may need that to tell that it is inside an instruction.
        vm.check_signals().and_then(|()| vm.check_signals())
    }

    fn publish(output: Output, vm: &VirtualMachine) -> PyResult<()> {
        Session::current().publish(output).map_err(|error| os_error(error, vm))?;
        check_interrupt(vm)
    }

    fn stream_of(descriptor: i32) -> Stream {
        if descriptor == 2 { Stream::Stderr } else { Stream::Stdout }
    }

    fn text(string: &PyStrRef) -> String {
        string.to_string_lossy().into_owned()
    }

    /// Jupyter holds the JSON types as values, and every other type as a string.
    fn bundle(data: PyDictRef, vm: &VirtualMachine) -> PyResult<Bundle> {
        let entry = |(mime, value): (PyObjectRef, PyObjectRef)| {
            let (mime, value) = (text(&mime.try_into_value(vm)?), text(&value.try_into_value(vm)?));
            if !(mime == "application/json" || mime.starts_with("application/") && mime.ends_with("+json")) {
                return Ok((mime, Value::String(value)));
            }
            let parsed =
                serde_json::from_str(&value).map_err(|error| vm.new_value_error(format!("{mime}: {error}")))?;
            Ok((mime, parsed))
        };
        data.into_iter().map(entry).collect()
    }

    #[pyfunction]
    fn write(descriptor: i32, data: ArgBytesLike, vm: &VirtualMachine) -> PyResult<usize> {
        let bytes = data.borrow_buf().to_vec();
        let length = bytes.len();
        if length > 0 {
            publish(Output::Stream { stream: stream_of(descriptor), bytes }, vm)?;
        }
        Ok(length)
    }

    #[pyfunction]
    fn is_terminal(descriptor: i32) -> bool {
        let session = Session::current();
        // A notebook's output is also saved, where a terminal's control codes do not belong.
        session.recorder.borrow().is_none() && session.host.is_terminal(stream_of(descriptor))
    }

    #[pyfunction]
    fn has_standard_input() -> bool {
        Session::current().host.has_standard_input()
    }

    #[pyfunction]
    fn read_line(prompt: PyStrRef, password: bool, vm: &VirtualMachine) -> PyResult<String> {
        let line = Session::current().host.input(&text(&prompt), password);
        check_interrupt(vm)?;
        line.map_err(|error| os_error(error, vm))?.ok_or_else(|| {
            vm.new_exception_msg(vm.ctx.exceptions.eof_error.to_owned(), "EOF when reading a line".into())
        })
    }

    #[pyfunction]
    fn publish_display(data: PyDictRef, display_id: Option<String>, vm: &VirtualMachine) -> PyResult<()> {
        publish(Output::Display { data: bundle(data, vm)?, display_id }, vm)
    }

    #[pyfunction]
    fn publish_update(data: PyDictRef, display_id: String, vm: &VirtualMachine) -> PyResult<()> {
        publish(Output::UpdateDisplay { data: bundle(data, vm)?, display_id }, vm)
    }

    #[pyfunction]
    fn publish_clear(wait: bool, vm: &VirtualMachine) -> PyResult<()> {
        publish(Output::Clear { wait }, vm)
    }

    #[pyfunction]
    fn publish_result(data: PyDictRef, execution_count: u32, vm: &VirtualMachine) -> PyResult<()> {
        publish(Output::Result { data: bundle(data, vm)?, execution_count }, vm)
    }

    #[pyfunction]
    fn publish_error(name: PyStrRef, value: PyStrRef, traceback: PyStrRef, vm: &VirtualMachine) -> PyResult<()> {
        let traceback = text(&traceback).lines().map(String::from).collect();
        publish(Output::Error { name: text(&name), value: text(&value), traceback }, vm)
    }

    #[pyfunction]
    fn compile_cell(source: String, filename: String, vm: &VirtualMachine) -> PyResult {
        let (statements, expression) = cell_compiler::compile(&source, &filename, vm.compile_opts())
            .map_err(|error| vm.new_syntax_error(&error, Some(&source)))?;
        Ok(vm.new_pyobj((vm.ctx.new_code(statements), expression.map(|code| vm.ctx.new_code(code)))))
    }

    /// Runs the array work that is recorded and not yet done.
    #[pyfunction]
    fn flush_engine(vm: &VirtualMachine) -> PyResult<()> {
        gradbook_core::runtime::flush().map_err(|error| vm.new_runtime_error(error.to_string()))
    }

    /// The live instances of a class. Filtering `gc.get_objects()` in Python would slow every exit.
    #[pyfunction]
    fn instances(class: PyTypeRef) -> Vec<PyObjectRef> {
        let mut objects = rustpython_vm::gc_state::gc_state().get_objects(None);
        objects.retain(|object| object.fast_isinstance(&class));
        objects
    }

    #[pyfunction]
    fn monotonic() -> f64 {
        Session::current().host.monotonic().as_secs_f64()
    }

    #[pyfunction]
    fn sleep(duration: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        let duration: Duration = duration.try_into_value(vm)?;
        let host = &Session::current().host;
        let start = host.monotonic();
        loop {
            check_interrupt(vm)?;
            let left = duration.saturating_sub(host.monotonic() - start);
            if left.is_zero() {
                return Ok(());
            }
            host.sleep(left.min(SLEEP_SLICE));
        }
    }

    /// Starts a request, and gives a function that waits for the response's next part: a dict for its head or for a
    /// failure, bytes for a chunk, and None at the end.
    #[pyfunction]
    fn request(fields: PyObjectRef, body: Option<ArgBytesLike>, vm: &VirtualMachine) -> PyResult {
        let mut request: Request = serde_json::from_value(json::from_python(&fields, vm)?)
            .map_err(|error| vm.new_type_error(error.to_string()))?;
        request.body = body.map(|body| body.borrow_buf().to_vec());
        let exchange = RefCell::new(Session::current().host.request(request));
        let next_part = move |_: FuncArgs, vm: &VirtualMachine| loop {
            check_interrupt(vm)?;
            let Some(part) = exchange.borrow_mut()() else { continue };
            return match part {
                Part::Head(head) => json::to_python(&serde_json::json!(head), vm),
                Part::Chunk(bytes) => Ok(vm.ctx.new_bytes(bytes).into()),
                Part::End => Ok(vm.ctx.none()),
                Part::Failed(failure) => {
                    // In a browser, an interrupt ends a wait as a failure does.
                    check_interrupt(vm)?;
                    json::to_python(&serde_json::json!(failure), vm)
                }
            };
        };
        Ok(vm.new_function("next_part", next_part).into())
    }

    #[pyfunction]
    fn site_url() -> Option<String> {
        Session::current().host.site_url()
    }

    #[pyfunction]
    fn list_folder(path: String, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        let entries = Session::current().host.list_folder(&path).map_err(|error| os_error(error, vm))?;
        Ok(entries.into_iter().map(|entry| vm.new_pyobj((entry.name, entry.size))).collect())
    }

    #[pyfunction]
    fn random_bytes(count: usize) -> Vec<u8> {
        std::iter::repeat_with(rustpython_vm::common::rand::os_random::<32>).flatten().take(count).collect()
    }
}
