//! `_gradbook_figures`: the Rust side of the matplotlib face.

mod reader;

pub(crate) use _gradbook_figures::module_def;

#[rustpython_vm::pymodule]
mod _gradbook_figures {
    use gradbook_figures::{Field, Figure, PlacedAxis, Reach, Rounding};
    use rustpython_vm::builtins::PyUtf8StrRef;
    use rustpython_vm::convert::ToPyObject;
    use rustpython_vm::{PyObjectRef, PyResult, VirtualMachine};

    use super::reader::read;

    fn checked<T>(result: Result<T, String>, vm: &VirtualMachine) -> PyResult<T> {
        result.map_err(|message| vm.new_value_error(message))
    }

    fn font(name: &str) -> Result<&'static [u8], String> {
        crate::embedded::font(name).map_err(|error| format!("cannot load a font: {error}"))
    }

    fn list(items: impl IntoIterator<Item = impl ToPyObject>, vm: &VirtualMachine) -> PyObjectRef {
        vm.ctx.new_list(items.into_iter().map(|item| item.to_pyobject(vm)).collect()).into()
    }

    #[pyfunction]
    fn render_svg(scene: PyObjectRef, vm: &VirtualMachine) -> PyResult<String> {
        checked(read::<Figure>(scene, vm)?.to_svg(), vm)
    }

    #[pyfunction]
    fn render_png(scene: PyObjectRef, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        checked(read::<Figure>(scene, vm)?.to_png(&font), vm)
    }

    #[pyfunction]
    fn render_pdf(scene: PyObjectRef, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        checked(read::<Figure>(scene, vm)?.to_pdf(&font), vm)
    }

    #[pyfunction]
    fn measure(scene: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        let axis = |PlacedAxis { limits, ticks: [major, minor] }| (limits, list(major, vm), list(minor, vm));
        let placed = checked(read::<Figure>(scene, vm)?.measure(), vm)?;
        Ok(list(placed.into_iter().map(|axes| (list(axes.bounds, vm), list(axes.axis.into_iter().map(axis), vm))), vm))
    }

    #[pyfunction]
    fn fit_limits(reach: PyObjectRef, vm: &VirtualMachine) -> PyResult<(f64, f64)> {
        Ok(read::<Reach>(reach, vm)?.fit().into())
    }

    #[pyfunction]
    fn round_values(rounding: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        Ok(list(read::<Rounding>(rounding, vm)?.values(), vm))
    }

    #[pyfunction]
    fn contours(field: PyObjectRef, levels: PyObjectRef, filled: bool, vm: &VirtualMachine) -> PyResult {
        let found = checked(read::<Field>(field, vm)?.contours(&read::<Vec<f64>>(levels, vm)?, filled), vm)?;
        let packed = |values: Vec<f64>| values.into_iter().flat_map(f64::to_le_bytes).collect::<Vec<u8>>();
        Ok(list([found.x, found.y, found.codes, found.ends].map(packed), vm))
    }

    #[pyfunction]
    fn parse_color(spec: PyUtf8StrRef) -> Option<Vec<u8>> {
        gradbook_figures::parse_color(spec.as_str()).map(Vec::from)
    }

    #[pyfunction]
    fn scheme(name: PyUtf8StrRef) -> Option<(Vec<u8>, bool)> {
        gradbook_figures::scheme(name.as_str())
    }

    #[pyfunction]
    fn scheme_names(vm: &VirtualMachine) -> PyObjectRef {
        list(gradbook_figures::scheme_names(), vm)
    }
}
