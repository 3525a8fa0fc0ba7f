//! `_gradbook_figures`: the Rust side of the matplotlib face.

pub(crate) use _gradbook_figures::module_def;

#[rustpython_vm::pymodule]
mod _gradbook_figures {
    use rustpython_vm::builtins::{PyBytesRef, PyUtf8StrRef};
    use rustpython_vm::{PyObjectRef, PyResult, VirtualMachine};

    fn checked<T>(result: Result<T, String>, vm: &VirtualMachine) -> PyResult<T> {
        result.map_err(|message| vm.new_value_error(message))
    }

    fn floats(values: impl IntoIterator<Item = f64>, vm: &VirtualMachine) -> Vec<PyObjectRef> {
        values.into_iter().map(|value| vm.new_pyobj(value)).collect()
    }

    #[pyfunction]
    fn render_svg(scene_json: PyUtf8StrRef, vm: &VirtualMachine) -> PyResult<String> {
        checked(gradbook_figures::render_svg(scene_json.as_str()), vm)
    }

    #[pyfunction]
    fn view_limits(scene_json: PyUtf8StrRef, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        let limits = checked(gradbook_figures::view_limits(scene_json.as_str()), vm)?;
        Ok(limits.into_iter().map(|ends| vm.new_pyobj(ends)).collect())
    }

    #[pyfunction]
    fn parse_color(spec: PyUtf8StrRef, vm: &VirtualMachine) -> PyResult<String> {
        checked(gradbook_figures::parse_color(spec.as_str()), vm)
    }

    #[pyfunction]
    fn check_colormap(name: PyUtf8StrRef, vm: &VirtualMachine) -> PyResult<()> {
        checked(gradbook_figures::check_colormap(name.as_str()), vm)
    }

    #[pyfunction]
    fn bin_edges(values: PyBytesRef, bins: usize, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        Ok(floats(checked(gradbook_figures::bin_edges(values.as_bytes(), bins), vm)?, vm))
    }

    #[pyfunction]
    fn bin_counts(values: PyBytesRef, edges: PyBytesRef, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        Ok(floats(checked(gradbook_figures::bin_counts(values.as_bytes(), edges.as_bytes()), vm)?, vm))
    }
}
